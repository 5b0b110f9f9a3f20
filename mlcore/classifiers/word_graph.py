"""NeoNet's graph of words: choosing its bigrams, pruning it, splitting it into sub-topics and laying it out."""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

if TYPE_CHECKING:
    from networkx import Graph

Bigram = tuple[str, str]
Edges = dict[Bigram, float]

CORE_WORDS = 120
_MAX_SPLITS = 12
_MAX_PIVOTS = 500


class Node(NamedTuple):
    """`x` and `y` run from -1 to 1."""

    word: str
    degree: int
    subtopic: int
    x: float
    y: float


class Edge(NamedTuple):
    source: str
    target: str
    weight: float


class WordGraph(NamedTuple):
    nodes: list[Node]
    edges: list[Edge]


def top_bigrams(documents: list[list[Bigram]], count: int) -> Edges:
    """The bigrams whose TF-IDF, summed over the texts, is highest."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    if not any(documents):
        return {}
    vectorizer = TfidfVectorizer(analyzer=list)
    totals = np.asarray(vectorizer.fit_transform(documents).sum(axis=0)).ravel()
    ranked = sorted(vectorizer.vocabulary_.items(), key=lambda item: (-totals[item[1]], item[0]))
    return {bigram: float(totals[column]) for bigram, column in ranked[:count]}


def pruned(edges: Edges, share: float, centrality: str) -> Edges:
    """Drop that share of the words, least central first, with their edges. Of equals, the lighter goes first."""
    import networkx as nx

    graph = _graph(edges)
    measures = {
        "degree": nx.degree_centrality,
        "closeness": nx.closeness_centrality,
        "betweenness": lambda graph: nx.betweenness_centrality(graph, k=min(len(graph), _MAX_PIVOTS), seed=0),
    }
    if not (count := int(share * len(graph))):
        return edges
    dropped = set(_ranked(graph, measures[centrality](graph))[-count:])
    return {bigram: weight for bigram, weight in edges.items() if dropped.isdisjoint(bigram)}


def subtopics(edges: Edges) -> list[list[str]]:
    """Groups of words, largest first, each with its best-connected words first.

    Girvan-Newman takes cubic time, so it splits only the `CORE_WORDS` best-connected words, and the split with the
    highest modularity is kept. Any other word joins the nearest of those, or else its own island.
    """
    import networkx as nx

    graph = _graph(edges)
    ranked = _ranked(graph, dict(graph.degree))
    core = _graph(_among(edges, ranked[:CORE_WORDS]))
    groups: list[set[str]] = []
    if core.number_of_edges():
        splits = [list(nx.connected_components(core)), *islice(nx.community.girvan_newman(core), _MAX_SPLITS)]
        groups = [set(group) for group in max(splits, key=lambda split: nx.community.modularity(core, split))]
        group_of = {word: group for group in groups for word in group}
        for word, path in nx.multi_source_dijkstra_path(graph, list(core), weight=None).items():
            group_of[path[0]].add(word)
    placed = set().union(*groups)
    groups += [island for island in nx.connected_components(graph) if placed.isdisjoint(island)]
    rank = {word: place for place, word in enumerate(ranked)}
    return sorted((sorted(group, key=rank.__getitem__) for group in groups), key=lambda g: (-len(g), rank[g[0]]))


def drawing(edges: Edges, groups: list[list[str]], max_words: int) -> WordGraph:
    """The best-connected words, placed by a spring layout, and the edges among them."""
    import networkx as nx

    graph = _graph(edges)
    shown = _among(edges, _ranked(graph, dict(graph.degree))[:max_words])
    subtopic = {word: number for number, group in enumerate(groups) for word in group}
    places = nx.spring_layout(_graph(shown), weight=None, seed=0, method="energy")
    nodes = [Node(word, graph.degree[word], subtopic[word], float(x), float(y)) for word, (x, y) in places.items()]
    return WordGraph(nodes, [Edge(*bigram, weight) for bigram, weight in shown.items()])


def _graph(edges: Edges) -> "Graph":
    import networkx as nx

    return nx.Graph([(*bigram, {"weight": weight}) for bigram, weight in edges.items()])


def _among(edges: Edges, words: Iterable[str]) -> Edges:
    kept = set(words)
    return {bigram: weight for bigram, weight in edges.items() if kept.issuperset(bigram)}


def _ranked(graph: "Graph", centrality: Mapping[str, float]) -> list[str]:
    weight = dict(graph.degree(weight="weight"))
    return sorted(graph, key=lambda word: (-centrality[word], -weight[word], word))
