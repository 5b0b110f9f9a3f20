"""Hashed features of the two linear models: one for the gaps between characters, one for whole words."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlcore.words.lexicon import MIX, Hasher, Indices, Lexicon
from mlcore.words.rules import DIGIT, LETTER, SPACE, kinds_of

BITS = 19
_MARGIN = 4


class Characters:
    """Folded text with what both models read from it."""

    def __init__(self, folded: NDArray[np.uint32], lexicon: Lexicon) -> None:
        self.lexicon, self.kinds, self.hasher = lexicon, kinds_of(folded), Hasher(folded)
        self.size = len(folded)
        # All digits look alike to the models, and so do all letters. A space reads as a comma, as it does in headlines.
        self.shapes = folded.astype(np.uint64)
        for kind, shape in ((DIGIT, "0"), (LETTER, "a"), (SPACE, ",")):
            self.shapes[self.kinds == kind] = ord(shape)


def _slots(templates: list[tuple[NDArray[Any], ...]]) -> Iterator[Indices]:
    for number, parts in enumerate(templates, 1):
        key = (parts[0] + np.uint64(number << 40)) * MIX
        for part in parts[1:]:
            key ^= part
            key *= MIX
        key >>= np.uint64(64 - BITS)
        yield key.view(np.int64)


def total(weights: NDArray[np.float32], features: Iterator[Indices]) -> NDArray[np.float32]:
    result = weights.take(next(features))
    for slots in features:
        result += weights.take(slots)
    return result


class _Around:
    """`around[k]` is, for every gap, the value of the character `k` places after it: -1 is the one before it."""

    def __init__(self, values: NDArray[Any], size: int, outside: int = 0) -> None:
        self._size = size
        self._padded = np.full(size + 2 * _MARGIN, outside, values.dtype)
        self._padded[_MARGIN : _MARGIN + len(values)] = values

    def __getitem__(self, offset: int) -> NDArray[Any]:
        return self._padded[_MARGIN + offset : _MARGIN + offset + self._size + 1]


def gap_features(text: Characters) -> Iterator[Indices]:
    """For each gap, the characters around it and the dictionary's words that end at it, start at it or cross it."""
    rows = {size: text.lexicon.find(text.hasher.windows(size)) for size in (1, 2, 3, 4)}

    def column(name: str, size: int) -> _Around:
        return _Around(text.lexicon.columns[name].take(rows[size]), text.size)

    char, kind = _Around(text.shapes, text.size, ord(",")), _Around(text.kinds, text.size)
    common1, common2, common3, common4 = (column("frequency", size) for size in (1, 2, 3, 4))
    tag1, tag2, tag3 = (column("tag", size) for size in (1, 2, 3))
    use2, use3, use4 = (column("usage", size) for size in (2, 3, 4))
    opens, closes = column("opens", 1), column("closes", 1)
    return _slots(
        [
            (char[-2],), (char[-1],), (char[0],), (char[1],),
            (char[-2], char[-1]), (char[-1], char[0]), (char[0], char[1]),
            (kind[-2], kind[-1], kind[0], kind[1]),
            (common2[-1], use2[-1]), (common2[-2], use2[-2]), (common2[0], use2[0]),
            (common2[-2] >> 1, common2[-1] >> 1, common2[0] >> 1),
            (use2[-2], use2[-1], use2[0]),
            (common2[-3] >> 2, common2[-2] >> 2, common2[-1] >> 2, common2[0] >> 2, common2[1] >> 2),
            (tag2[-1], common2[-1] >> 2), (tag2[-2], tag1[0]), (tag1[-1], tag2[0]),
            (tag3[-1], common2[-1] > 0, common2[0] > 0), (tag3[-2], common2[-1] > 0, common2[-2] > 0),
            (use3[-1], use3[-2]), (use4[-1] | use4[-3], use4[-2]),
            (common3[-3] >> 2, common3[0] >> 2, common4[-4] > 0, common4[0] > 0),
            (common4[-3] > 0, common4[-2] > 0, common4[-1] > 0, common2[-1] > 0),
            (common1[-1], common2[-1] > 0, common2[-2] > 0), (common1[0], common2[-1] > 0, common2[0] > 0),
            (closes[-1], opens[0], common2[-1] > 0),
            (char[-1], common2[-2] > 0, common2[-1] > 0, common2[0] > 0),
            (char[0], common2[-2] > 0, common2[-1] > 0, common2[0] > 0),
        ]
    )  # fmt: skip


def word_features(text: Characters, starts: Indices, ends: Indices) -> Iterator[Indices]:
    """For each candidate word, what the dictionary and the treebank know of it, its shape and its neighbours."""
    keys = text.hasher.keys(starts, ends)
    rows = text.lexicon.find(keys)
    frequency, tag, usage = (text.lexicon.columns[name].take(rows) for name in ("frequency", "tag", "usage"))
    size = np.minimum(ends - starts, 6).astype(np.uint8)
    first, last = text.shapes[starts], text.shapes[ends - 1]
    before, after = text.shapes.take(starts - 1, mode="wrap"), text.shapes.take(ends, mode="wrap")
    known = frequency > 0
    return _slots(
        [
            (keys,), (size, usage), (size, frequency, usage > 0), (size, tag, usage > 0),
            (size, text.kinds[starts], text.kinds[ends - 1], known),
            (first, size), (last, size), (before, size), (after, size), (before, tag), (after, tag),
        ]
    )  # fmt: skip
