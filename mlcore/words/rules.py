"""Gaps between characters that need no model: spaces, punctuation, links, Latin words, numbers and emoji."""

import re
from functools import cache

import numpy as np
from numpy.typing import NDArray

from mlcore.text import code_points, from_code_points

SPACE, MARK, HAN, NUMERAL, LETTER, DIGIT, ATTACHED = range(7)
SURE = np.float32(1000)  # the log-odds of a cut that a rule demands; negated, of one that it forbids

# The lookbehind keeps the address pattern linear: it is tried once for each run of letters.
_LINK = r"https?://[!#-&*-;=?-~]+|www\.[!#-&*-;=?-~]+|(?<![\w.+-])[\w.+-]++@[\w-]+(?:\.[\w-]+)+"
LINK = re.compile(_LINK, re.ASCII | re.IGNORECASE)
_FLAG_OR_RUN = re.compile("[\U0001f1e6-\U0001f1ff]{2}|…{2,}|—{2,}|-{2,}|\\.{2,}")
_ZERO_WIDTH_JOINER = 0x200D
_KIND_RANGES = {
    LETTER: [(0x61, 0x7A), (0xDF, 0xF6), (0xF8, 0x24F), (0x3B1, 0x3C9), (0x430, 0x45F), (0x5D0, 0x6D3),
             (0x1E00, 0x1EFF), (0x3041, 0x30FA), (0x30FC, 0x30FE), (0xAC00, 0xD7A3)],
    DIGIT: [(0x30, 0x39)],
    HAN: [(0x3400, 0x9FFF), (0xF900, 0xFAFF), (0x20000, 0x323AF)],
    ATTACHED: [(0x300, 0x36F), (0x200D, 0x200D), (0x20E3, 0x20E3), (0xFE00, 0xFE0F), (0x1F3FB, 0x1F3FF),
               (0xE0020, 0xE007F)],
}  # fmt: skip


@cache
def _kind_table() -> NDArray[np.uint8]:
    table = np.full(0x110000, MARK, np.uint8)
    for kind, ranges in _KIND_RANGES.items():
        for first, last in ranges:
            table[first : last + 1] = kind
    table[code_points("零〇一二两三四五六七八九十百千万亿")] = NUMERAL
    table[[code for code in range(0x3001) if chr(code).isspace()]] = SPACE
    return table


def kinds_of(folded: NDArray[np.uint32]) -> NDArray[np.uint8]:
    return _kind_table().take(folded)


def keep_whole(gaps: NDArray[np.float32], start: int, end: int) -> None:
    gaps[start + 1 : end] = -SURE
    gaps[start] = gaps[end] = SURE


def settle(
    gaps: NDArray[np.float32], written: NDArray[np.uint32], folded: NDArray[np.uint32], kinds: NDArray[np.uint8]
) -> None:
    """Overrule the model in place. `gaps[i]` is the gap before character `i`, and there is one after the last."""
    before, after = gaps[:-1], gaps[1:]
    apart = kinds <= MARK
    before[apart] = after[apart] = SURE

    spelt, digit = (kinds == LETTER) | (kinds == DIGIT), kinds == DIGIT
    gaps[1:-1][spelt[:-1] & spelt[1:]] = -SURE
    middle = written[1:-1]  # as written: a full-width comma or stop parts two numbers
    links_letters = (middle == ord(".")) | (middle == ord("-")) | (middle == ord("'")) | (middle == ord("_"))
    links_digits = (middle == ord(",")) | (middle == ord(":"))
    inside = (links_letters & spelt[:-2] & spelt[2:]) | (links_digits & digit[:-2] & digit[2:])
    before[1:-1][inside] = after[1:-1][inside] = -SURE
    before[1:][(folded[1:] == ord("%")) & digit[:-1]] = -SURE

    before[1:][(kinds[1:] == ATTACHED) & (kinds[:-1] != SPACE)] = -SURE
    after[kinds == ATTACHED] = SURE
    after[:-1][(kinds[:-1] == ATTACHED) & (kinds[1:] == ATTACHED)] = -SURE
    after[:-1][(folded[:-1] == _ZERO_WIDTH_JOINER) & (folded[1:] >= 0x2600) & (kinds[1:] == MARK)] = -SURE
    after[:-1][(folded[:-1] >> 8 == 3) & (kinds[:-1] == ATTACHED) & spelt[1:]] = -SURE  # an accent inside a word

    for match in _FLAG_OR_RUN.finditer(from_code_points(written)):
        keep_whole(gaps, *match.span())
    gaps[0] = gaps[-1] = SURE


def keep_links(gaps: NDArray[np.float32], text: str) -> NDArray[np.bool_]:
    """Make one word of each link and e-mail address, and return the gaps that lie inside them."""
    inside = np.zeros(len(gaps), bool)
    for match in LINK.finditer(text):
        start, end = match.start(), match.start() + len(match[0].rstrip(".,;:!?"))
        keep_whole(gaps, start, end)
        inside[start + 1 : end] = True
    return inside
