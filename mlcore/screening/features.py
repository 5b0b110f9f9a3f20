"""Hashed features, written once for training and for scoring.

A window's features are its 1- to 3-grams of units, the concepts of neighbouring lexicon words in their order, and
the concepts it holds, singly and in pairs. Hashing keeps every word, and so every name, out of a model's file.
"""

import zlib
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from mlcore.screening.lexicon import MAX_CONCEPTS, Masks, concept_bits, lexicon
from mlcore.screening.units import END, Ids, Indices, blocks, extend, ranges, read_units
from mlcore.screening.windows import cut_windows

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

BITS = 19
BUCKETS = 1 << BITS
COLUMNS = BUCKETS + MAX_CONCEPTS * MAX_CONCEPTS
NOTHING = 0
"""The bucket of n-grams that run past the end of a text. Its weight is always zero."""

_NEIGHBOURS = 4
_SHORTEST = 12


def bucket(hashes: Ids) -> Ids:
    return hashes >> np.uint32(32 - BITS)


def ngram_hashes(ids: Ids) -> list[Ids]:
    """The hashes of the 1-, 2- and 3-gram that start at each unit; zero where the text ends too soon."""
    padded = np.append(ids, np.zeros(2, np.uint32))
    within = padded != END
    hashes, whole, result = np.zeros(len(ids), np.uint32), within[:-2], []
    for step in range(3):
        whole = whole & within[step : step + len(ids)]
        hashes = extend(hashes, padded[step : step + len(ids)]) * whole
        result.append(hashes)
    return result


@cache
def _concept_keys() -> Ids:
    """Concepts are hashed by name, so that saved weights outlive a change in the lexicon's order."""
    return np.array([zlib.crc32(name.encode()) for name in lexicon().names], np.uint32)


class Block:
    """Some texts, read once: their units, n-grams, lexicon words and windows."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.units = read_units(texts)
        hashes = ngram_hashes(self.units.ids)
        self.hits = hits = lexicon().find(self.units.ids, hashes[0], hashes[1])
        self.windows = windows = cut_windows(self.units)
        self.grams = [bucket(each) for each in hashes]

        ends = np.flatnonzero(self.units.ids == END)
        text_end = ends[np.searchsorted(ends, hits.start[:-1])]
        near = np.flatnonzero(hits.start[1:] < np.minimum(hits.end[:-1] + _NEIGHBOURS, text_end))
        keys = _concept_keys()[hits.concepts]
        self.link_places = hits.start[near + 1]
        self.links = bucket(extend(extend(keys[near], keys[near]), keys[near + 1]))

        bounds = np.searchsorted(hits.start, np.column_stack([windows.start, windows.end]).ravel())
        joined = np.bitwise_or.reduceat(np.append(hits.masks, np.uint64(0)), bounds)[::2]
        self.masks: Masks = joined * (bounds[1::2] > bounds[::2])
        self.scale: NDArray[np.float64] = 1 / np.sqrt(np.maximum(windows.end - windows.start, _SHORTEST))

    def unit_masks(self) -> Masks:
        """The concepts of the lexicon word that each unit is part of."""
        masks, sizes = np.zeros(len(self.units.ids), np.uint64), self.hits.end - self.hits.start
        np.bitwise_or.at(masks, ranges(self.hits.start, sizes), np.repeat(self.hits.masks, sizes))
        return masks

    def matrix(self, chosen: Indices) -> "csr_matrix":
        """The chosen windows' features, one row each, in COLUMNS columns."""
        from scipy.sparse import csr_matrix, hstack

        start = self.windows.start[chosen]
        sizes = self.windows.end[chosen] - start
        links = np.zeros(len(self.units.ids), np.uint32)
        links[self.link_places] = self.links
        columns = np.column_stack([*self.grams, links])[ranges(start, sizes)].ravel()
        values = np.repeat(self.scale[chosen].astype(np.float32), 4 * sizes) * (columns != NOTHING)
        hashed = csr_matrix((values, columns, np.append(0, np.cumsum(4 * sizes))), (len(chosen), BUCKETS))
        hashed.eliminate_zeros()
        hashed.sum_duplicates()
        return hstack([hashed, _pair_matrix(self.masks[chosen])], format="csr")


def _pair_matrix(masks: Masks) -> "csr_matrix":
    """Column `a * MAX_CONCEPTS + b` is 1 where concepts a <= b are both present."""
    from scipy.sparse import csr_matrix

    rows, concepts = np.nonzero(concept_bits(masks))
    place = np.arange(len(rows))
    partners = np.searchsorted(rows, rows, side="right") - place
    columns = np.repeat(concepts, partners) * MAX_CONCEPTS + concepts[ranges(place, partners)]
    ones = np.ones(len(columns), np.float32)
    return csr_matrix((ones, (np.repeat(rows, partners), columns)), (len(masks), MAX_CONCEPTS * MAX_CONCEPTS))


def ngram_matrix(texts: Sequence[str]) -> "csr_matrix":
    """Counts of each whole text's hashed 1- to 3-grams, in BUCKETS columns."""
    from scipy.sparse import csr_matrix, vstack

    parts = [csr_matrix((0, BUCKETS), dtype=np.float32)]
    for part in blocks(texts):
        ids, starts, _ = read_units(texts[part])
        columns = bucket(np.column_stack(ngram_hashes(ids))).ravel()
        counts = csr_matrix(((columns != NOTHING).astype(np.float32), columns, 3 * starts), (len(starts) - 1, BUCKETS))
        counts.eliminate_zeros()
        counts.sum_duplicates()
        parts.append(counts)
    return vstack(parts, format="csr")
