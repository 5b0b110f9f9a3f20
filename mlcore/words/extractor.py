"""The mixed keyword extractor: the top words by TF-IDF, united with the top words by TextRank."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mlcore.text import code_points
from mlcore.words.lexicon import Indices
from mlcore.words.phrases import Candidates, candidates
from mlcore.words.segmenter import Block, Segmenter

DAMPING = 0.85
WINDOW = 5  # candidates this close together, in one sentence, are linked
_ROUNDS = 30  # fixed, so that a text's ranks do not wait on its neighbours' convergence


def text_rank(sources: Indices, targets: Indices, size: int) -> NDArray[np.floating]:
    """The score of each node of an undirected graph. An edge listed twice weighs twice."""
    sources, targets = np.r_[sources, targets], np.r_[targets, sources]
    shares = DAMPING / np.maximum(np.bincount(sources, minlength=size), 1)
    scores: NDArray[np.floating] = np.ones(size)
    for _ in range(_ROUNDS):
        scores = 1 - DAMPING + np.bincount(targets, (scores * shares).take(sources), size)
    return scores


def _links(block: Block, found: Candidates, nodes: Indices) -> tuple[Indices, Indices]:
    stops = np.flatnonzero(np.isin(code_points(block.joined), code_points("。！？!?；;\n")))
    sentence = stops.searchsorted(found.starts)
    pairs = [
        np.stack([nodes[:-step], nodes[step:]])[
            :, (sentence[:-step] == sentence[step:]) & (nodes[:-step] != nodes[step:])
        ]
        for step in range(1, WINDOW)
    ]
    sources, targets = np.concatenate(pairs, axis=1)
    return sources, targets


def _places(owners: Indices, *criteria: NDArray[np.floating] | Indices) -> Indices:
    """Each node's place within its text, from 0, by the criteria in turn. `owners` is sorted."""
    places = np.empty_like(owners)
    places[np.lexsort([*reversed(criteria), owners])] = np.arange(len(owners)) - owners.searchsorted(owners)
    return places


def _block_keywords(block: Block, segmenter: Segmenter, top: int) -> list[list[str]]:
    found = candidates(block, segmenter.model)
    texts = block.text_starts.searchsorted(found.starts, side="right") - 1
    # A node is one word of one text. Keys have 48 bits and a block has under 2^15 texts.
    _, first, nodes, counts = np.unique(
        texts << 48 | found.keys.view(np.int64), return_index=True, return_inverse=True, return_counts=True
    )
    owners = texts[first]
    tf_idf = counts * found.weights[first]  # dividing by the text's length would change no rank
    rank = text_rank(*_links(block, found, nodes), len(first)).round(9)
    by_tf_idf, by_rank = _places(owners, -tf_idf, first), _places(owners, -rank, -tf_idf, first)
    places = _places(owners, np.minimum(by_tf_idf, by_rank), by_tf_idf)

    chosen = np.flatnonzero(places < top)
    chosen = first[chosen[np.argsort(places[chosen], kind="stable")]]
    result: list[list[str]] = [[] for _ in block.text_starts[1:]]
    for text, start, end in np.column_stack([texts, found.starts, found.ends])[chosen].tolist():
        result[text].append(block.joined[start:end])
    return result


def keywords(texts: Sequence[str], segmenter: Segmenter, top: int = 8) -> list[list[str]]:
    """At most `top` keywords for each text, best first, as they are first written in it.

    The two rankings are read down together until their union holds `top` words. A text's result does not depend on
    the other texts.
    """
    return [words for block in segmenter.blocks(texts) for words in _block_keywords(block, segmenter, top)]
