"""The concept lexicon, and a longest-match search for its words in arrays of units.

A few hundred real positives cannot teach every way to say "paper" or "accused"; the lexicon tells the model which
words are alike.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlcore.screening.units import Ids, Indices, extend, read_units

Masks = NDArray[np.uint64]
MAX_CONCEPTS = 64

_FOLDER = Path(__file__).parent / "concepts"
_SHIFT = np.uint32(32 - 18)
_GOES_ON, _COMPLETE = 1, 2


class Hits(NamedTuple):
    """Lexicon words in order of place: units `start` to `end`, their concepts as bits, and their main concept."""

    start: Indices
    end: Indices
    masks: Masks
    concepts: NDArray[np.uint32]


class Lexicon:
    def __init__(self, source: str) -> None:
        self.names: list[str] = []
        entries: list[tuple[str, int, int]] = []
        mask = concept = 0
        for line in source.splitlines():
            if line.startswith("["):
                names = line.strip("[]").split()
                self.names += [name for name in names if name not in self.names]
                mask, concept = sum(1 << self.names.index(name) for name in names), self.names.index(names[0])
            elif not line.startswith("#"):
                entries += [(word.replace("_", " "), mask, concept) for word in line.split()]
        if len(self.names) > MAX_CONCEPTS:
            raise ValueError(f"A lexicon holds at most {MAX_CONCEPTS} concepts.")
        words, masks, concepts = zip(*entries, strict=True)
        self._hashes, first, entry = np.unique(self._index(words), return_index=True, return_inverse=True)
        self._masks = np.zeros(len(first), np.uint64)
        np.bitwise_or.at(self._masks, entry, np.array(masks, np.uint64))
        self._concepts = np.array(concepts, np.uint32)[first]

    def _index(self, words: tuple[str, ...]) -> Ids:
        """Each word's hash. Its prefixes are noted in a table, so that a search gives up early at most places."""
        ids, starts, _ = read_units(words)
        sizes = np.diff(starts) - 1
        self._longest = int(sizes.max())
        self._prefixes = np.zeros(1 << (32 - int(_SHIFT)), np.uint8)
        hashes = np.zeros(len(words), np.uint32)
        for step in range(self._longest):
            hashes = np.where(step < sizes, extend(hashes, ids.take(starts[:-1] + step, mode="clip")), hashes)
            self._prefixes[hashes[step + 1 < sizes] >> _SHIFT] |= _GOES_ON
        self._prefixes[hashes >> _SHIFT] |= _COMPLETE
        return hashes

    def mask(self, *names: str) -> np.uint64:
        return np.uint64(sum(1 << self.names.index(name) for name in names))

    def match(self, saved: list[str]) -> tuple[Indices, Indices]:
        """Places in `saved` and here of the concepts in both, so that a model outlives a change in the lexicon."""
        kept = [(old, self.names.index(name)) for old, name in enumerate(saved) if name in self.names]
        old, new = np.array(kept, np.int64).reshape(-1, 2).T
        return old, new

    def find(self, ids: Ids, unigrams: Ids, bigrams: Ids) -> Hits:
        """Every word that no longer word covers. `unigrams` and `bigrams` are the hashes starting at each unit."""
        singles = np.flatnonzero(self._prefixes.take(unigrams >> _SHIFT) >= _COMPLETE)
        found = [(singles, unigrams[singles])]
        places = np.flatnonzero(self._prefixes.take(bigrams >> _SHIFT) > 0)
        hashes = bigrams[places]
        while len(places) and len(found) < self._longest:
            state = self._prefixes.take(hashes >> _SHIFT)
            complete, alive = np.flatnonzero(state >= _COMPLETE), np.flatnonzero((state & _GOES_ON) > 0)
            found.append((places[complete], hashes[complete]))
            places = places[alive]
            hashes = extend(hashes[alive], ids.take(places + len(found), mode="clip"))
        start, hashes = (np.concatenate(column) for column in zip(*found, strict=True))
        size = np.repeat(np.arange(1, len(found) + 1), [len(level) for level, _ in found])
        entry = np.minimum(np.searchsorted(self._hashes, hashes), len(self._hashes) - 1)
        real = np.flatnonzero(self._hashes[entry] == hashes)
        order = real[np.argsort(start[real] * self._longest - size[real], kind="stable")]
        start, end, entry = start[order], (start + size)[order], entry[order]
        uncovered = end > np.append(0, np.maximum.accumulate(end))[:-1]
        entry = entry[uncovered]
        return Hits(start[uncovered], end[uncovered], self._masks[entry], self._concepts[entry])


@cache
def lexicon() -> Lexicon:
    return Lexicon("\n".join(path.read_text(encoding="utf-8") for path in sorted(_FOLDER.glob("*.txt"))))


def concept_bits(masks: Masks) -> NDArray[np.uint8]:
    """One row of MAX_CONCEPTS zeros and ones for each mask."""
    return np.unpackbits(masks.astype("<u8").view(np.uint8).reshape(-1, 8), axis=1, bitorder="little")
