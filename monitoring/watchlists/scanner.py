"""Finds thousands of names in many texts in one pass, at a cost that hardly depends on the number of names."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlcore.text import batch, code_points, from_code_points

_BITS = 22
_MIX = np.uint32(2654435761)
_LATIN_PAIR = re.compile("[a-z0-9]{2}")


class Found(NamedTuple):
    start: int
    end: int
    term: str


def _slots(*columns: NDArray[np.uint32]) -> NDArray[np.uint32]:
    mixed = columns[0] * _MIX
    for column in columns[1:]:
        mixed += column
        mixed *= _MIX
    return mixed >> np.uint32(32 - _BITS)


def _table(terms: Sequence[str], width: int) -> NDArray[np.bool_]:
    table = np.zeros(1 << _BITS, dtype=np.bool_)
    table[_slots(*code_points("".join(term[:width] for term in terms)).reshape(-1, width).T)] = True
    return table


class Scanner:
    """Terms are folded, and two characters or longer. Hashes of their openings leave few places to look at."""

    def __init__(self, terms: Iterable[str]) -> None:
        self._terms = {term for term in terms if len(term) > 1}
        self._lengths: dict[str, set[int]] = defaultdict(set)
        for term in self._terms:
            self._lengths[term[:2]].add(len(term))
        self._openings = _table(list(self._terms), 2)
        self._pairs = _table([term for term in self._terms if len(term) == 2], 2)
        self._triples = _table([term for term in self._terms if len(term) > 2], 3)

    def scan(self, texts: Sequence[str]) -> dict[int, list[Found]]:
        """Every occurrence, by the index of its text. A Latin term must not be part of a longer word."""
        codes, starts = batch(texts)
        places = np.flatnonzero(self._openings[_slots(codes[:-2], codes[1:-1])])
        first, second, third = codes[places], codes[places + 1], codes[places + 2]
        places = places[self._pairs[_slots(first, second)] | self._triples[_slots(first, second, third)]]
        owners = np.searchsorted(starts, places, side="right") - 1
        found: dict[int, list[Found]] = defaultdict(list)
        last, folded = -1, ""
        for owner, start in zip(owners.tolist(), (places - starts[owners]).tolist(), strict=True):
            if owner != last:
                last, folded = owner, from_code_points(codes[starts[owner] : starts[owner + 1] - 1])
            for length in self._lengths.get(folded[start : start + 2], ()):
                end = start + length
                if end <= len(folded) and folded[start:end] in self._terms and _is_whole(folded, start, end):
                    found[owner].append(Found(start, end, folded[start:end]))
        return dict(found)


def _is_whole(folded: str, start: int, end: int) -> bool:
    return not (start and _LATIN_PAIR.match(folded, start - 1)) and not _LATIN_PAIR.match(folded, end - 1)
