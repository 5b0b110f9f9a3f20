"""The tag set: O, then begin, inside, end and single for each type of name."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

EntityType = Literal["PER", "ORG", "LOC"]
TYPES: tuple[EntityType, ...] = ("PER", "ORG", "LOC")
BEGIN, INSIDE, END, SINGLE = range(4)
TAGS = 1 + 4 * len(TYPES)
LONGEST_SPAN = 40
_HOPELESS = 4.0  # A tag that scores this far below a character's best is not tried.


class Found(NamedTuple):
    """A typed span, before it is looked up in a directory."""

    start: int
    end: int
    type: EntityType


def encode(length: int, spans: Iterable[Found]) -> NDArray[np.int64]:
    tags = np.zeros(length, dtype=np.int64)
    for start, end, kind in spans:
        first = 1 + 4 * TYPES.index(kind)
        tags[start:end] = first + INSIDE
        tags[start] = first + BEGIN
        tags[end - 1] = first + (END if end - start > 1 else SINGLE)
    return tags


def decode(scores: NDArray[np.float32], starts: NDArray[np.int64]) -> list[list[Found]]:
    """Each text's spans, from the tag scores of a `Batch`.

    A span gains what its tags score above O, and the spans that gain most together are chosen. That is the Viterbi
    path, but only likely spans are looked at, and they all grow together, so no Python loop runs over characters.
    """
    gains = (scores[:, 1:] - scores[:, :1]).reshape(len(scores), len(TYPES), 4)
    gains[(scores[:, 1:] < scores.max(1, keepdims=True) - _HOPELESS).reshape(gains.shape)] = -np.inf
    gains[starts[1:] - 1] = -np.inf
    first, kinds = np.nonzero(gains[:, :, SINGLE] > 0)
    candidates = [(gains[first, kinds, SINGLE], first, first + 1, kinds)]
    first, kinds = np.nonzero(np.isfinite(gains[:, :, BEGIN]))
    total = gains[first, kinds, BEGIN]
    for offset in range(1, LONGEST_SPAN):
        closed = total + gains[first + offset, kinds, END]
        good = closed > 0
        candidates.append((closed[good], first[good], first[good] + offset + 1, kinds[good]))
        inside = gains[first + offset, kinds, INSIDE]
        alive = np.isfinite(inside)
        first, kinds, total = first[alive], kinds[alive], (total + inside)[alive]
        if not len(first):
            break
    gain, first, end, kinds = map(np.concatenate, zip(*candidates, strict=True))
    owners = starts.searchsorted(first, side="right") - 1
    columns = (owners, end - starts[owners], first - starts[owners], kinds, gain)
    found: list[list[Found]] = [[] for _ in starts[1:]]
    for owner, rows in groupby(sorted(zip(*(column.tolist() for column in columns), strict=True)), itemgetter(0)):
        found[owner] = _best_together(list(rows))
    return found


def _best_together(rows: list[tuple[int, int, int, int, float]]) -> list[Found]:
    """Weighted interval scheduling, on one text's candidates in the order of their ends."""
    ends = [row[1] for row in rows]
    best = [0.0]
    for _, _, start, _, gain in rows:
        best.append(max(best[-1], best[bisect_right(ends, start)] + gain))
    chosen = []
    i = len(rows)
    while i:
        if best[i] == best[i - 1]:
            i -= 1
        else:
            _, end, start, kind, _ = rows[i - 1]
            chosen.append(Found(start, end, TYPES[kind]))
            i = bisect_right(ends, start)
    return chosen[::-1]
