from itertools import islice, pairwise

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.text import code_points
from mlcore.words import Segmenter, lattice
from mlcore.words.features import Characters
from mlcore.words.paths import shortest_paths


@st.composite
def lattices(draw):
    """Small whole costs, so that ties are common and sums exact. Some nodes cannot be reached."""
    size = draw(st.integers(2, 9))
    pairs = [(tail, head) for head in range(size) for tail in range(head)]
    return size, {pair: draw(st.integers(0, 5)) for pair in pairs if draw(st.integers(0, 3))}


@settings(derandomize=True, deadline=None, max_examples=200)
@given(lattices(), st.integers(1, 40))
def test_paths_agree_with_networkx(drawn, wanted):
    size, costs = drawn
    arcs, graph = list(costs), nx.empty_graph(size, nx.DiGraph)
    graph.add_weighted_edges_from((*arc, cost) for arc, cost in costs.items())
    arcs_into = [[(t, costs[t, h], n) for n, (t, h) in enumerate(arcs) if h == head] for head in range(size)]

    found = list(islice(shortest_paths(arcs_into), wanted))

    theirs = nx.shortest_simple_paths(graph, 0, size - 1, "weight") if nx.has_path(graph, 0, size - 1) else []
    assert [cost for cost, _ in found] == [nx.path_weight(graph, path, "weight") for path in islice(theirs, wanted)]
    assert len({tuple(labels) for _, labels in found}) == len(found)
    for cost, labels in found:
        nodes = [0, *(arcs[label][1] for label in labels)]
        assert [arcs[label] for label in labels] == list(pairwise(nodes))
        assert nodes[-1] == size - 1
        assert nx.path_weight(graph, nodes, "weight") == cost


def test_a_long_lattice_needs_no_recursion():
    arcs_into = [[(tail, 1.0, tail) for tail in range(max(head - 2, 0), head)] for head in range(20_002)]
    assert [cost for cost, _ in islice(shortest_paths(arcs_into), 3)] == [10_001] * 3


@pytest.mark.parametrize("seed", range(5))
def test_the_best_cuts_are_those_of_the_best_scoring_candidates(seed):
    """Pieces with one open gap skip the search, and must come out as if they had not."""
    rng = np.random.default_rng(seed)
    text = Characters(code_points("研究生命起源的大学生活动" * 20), Segmenter().model.lexicon)
    gaps = rng.normal(0, 4, text.size + 1).astype(np.float32)
    gaps[[0, -1]] = 1000
    graph = lattice.build(text, gaps)
    scores = rng.normal(size=len(graph.costs))

    best = [arc for paths in lattice.candidates(graph) for arc in max(paths, key=lambda path: scores[path].sum())]

    assert set(lattice.best_cuts(graph, scores)) == {*graph.nodes[graph.sure], *graph.nodes[graph.heads[best]]}
