"""The word lattice, and the choice among its N shortest paths.

A gap that the character model is sure of is settled at once. The sure cuts part the lattice into small independent
pieces, so each gets N paths of its own, where a whole sentence's N paths would differ in a word or two.
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlcore.words.features import Characters
from mlcore.words.lexicon import Indices
from mlcore.words.paths import Arc, shortest_paths

PATHS = 4
DOUBT = 2.5  # a gap is open while the log-odds of a cut are within this of zero
_PROPOSAL_REACH = 3  # an unknown word may pass over up to two open gaps
_REACH = 5  # and a known one over four


class Lattice(NamedTuple):
    """Arcs are candidate words, ordered by the node that they enter. Settled words have none."""

    nodes: Indices  # the places where a word may start or end
    sure: NDArray[np.bool_]  # the nodes that every path visits
    tails: Indices
    heads: Indices
    costs: NDArray[np.float64]


def build(text: Characters, gaps: NDArray[np.float32]) -> Lattice:
    """An arc costs the log-odds of the cuts that it passes over, so a path's cost is -log P, but for a constant."""
    nodes = np.flatnonzero(gaps > -DOUBT)
    odds = gaps[nodes].astype(np.float64)
    sure = odds >= DOUBT
    tails = np.flatnonzero(~(sure[:-1] & sure[1:]))
    costs = np.zeros(len(tails))
    arcs = [(tails, tails + 1, costs)]
    for reach in range(2, _REACH + 1):
        passable = ~sure[tails + reach - 1]
        tails = tails[passable]
        costs = costs[passable] + odds[tails + reach - 1]
        wanted = np.ones(len(tails), bool)
        if reach > _PROPOSAL_REACH and len(tails):
            wanted = text.lexicon.find(text.hasher.keys(nodes[tails], nodes[tails + reach])) > 0
        arcs.append((tails[wanted], tails[wanted] + reach, costs[wanted]))
    tails, heads, costs = map(np.concatenate, zip(*arcs, strict=True))
    order = np.argsort(heads, kind="stable")
    return Lattice(nodes, sure, tails[order], heads[order], costs[order])


def _pieces(lattice: Lattice) -> tuple[Indices, Indices, Indices]:
    """The first and last node of each piece that has an open gap, and the first arc into each node."""
    sure = np.flatnonzero(lattice.sure)
    wide = np.flatnonzero(np.diff(sure) > 1)
    offsets = np.zeros(len(lattice.nodes) + 1, np.int64)
    np.cumsum(np.bincount(lattice.heads, minlength=len(lattice.nodes)), out=offsets[1:])
    return sure[wide], sure[wide + 1], offsets


def _search(lattice: Lattice, firsts: Indices, lasts: Indices, offsets: Indices) -> Iterator[list[list[int]]]:
    tails, heads, costs = lattice.tails.tolist(), lattice.heads.tolist(), lattice.costs.tolist()
    bounds = np.column_stack([firsts, lasts, offsets[firsts + 1], offsets[lasts + 1]])
    for first, last, begin, end in bounds.tolist():
        arcs_into: list[list[Arc]] = [[] for _ in range(first, last + 1)]
        for arc in range(begin, end):
            arcs_into[heads[arc] - first].append((tails[arc] - first, costs[arc], arc))
        yield [path for _, path in islice(shortest_paths(arcs_into), PATHS)]


def candidates(lattice: Lattice) -> Iterator[list[list[int]]]:
    """For each piece, its N shortest paths as lists of arcs."""
    return _search(lattice, *_pieces(lattice))


def best_cuts(lattice: Lattice, scores: NDArray[np.float64]) -> Indices:
    """The cuts of the path, among each piece's N shortest, whose arcs score highest."""
    firsts, lasts, offsets = _pieces(lattice)
    chosen = lattice.sure.copy()

    # Most pieces have one open gap, so two paths and nothing to search. Their arcs are: left, right, whole.
    simple = lasts - firsts == 2
    left = offsets[firsts[simple] + 1]
    chosen[firsts[simple] + 1] = scores[left] + scores[left + 1] > scores[left + 2]

    score = scores.tolist().__getitem__
    arcs: list[int] = []
    for paths in _search(lattice, firsts[~simple], lasts[~simple], offsets):
        arcs += max(paths, key=lambda path: sum(map(score, path)))
    chosen[lattice.heads[arcs]] = True
    return lattice.nodes[chosen]
