"""NeoNet: a text is positive when enough of its bigrams touch a graph made of the positives' bigrams."""

from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from mlcore.classifiers import word_graph
from mlcore.classifiers.base import POSITIVE, State
from mlcore.classifiers.exact import Floats
from mlcore.classifiers.holdback import Fold
from mlcore.classifiers.margin import MarginClassifier
from mlcore.classifiers.registry import METHODS
from mlcore.classifiers.tokens import cut, word_spans
from mlcore.classifiers.word_graph import Bigram, Edge, Edges, WordGraph
from mlcore.progress import Progress
from mlcore.store import Arrays
from mlcore.text import Span

_SUPPORTS = (1, 2, 3, 5, 8, 10, 15, 20, 25)
_CONFIDENCES = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)


class NeoNet(MarginClassifier):
    """The graph is built from positives alone; other texts serve only to choose the minimums.

    `rule` names the measure that ranks texts. A text under the other measure's minimum ranks last.
    `minimums` holds the two that apply, whether given or chosen.
    """

    method = "neonet"
    passage_length = 4_000

    rule: str
    min_support: int
    min_confidence: float
    bigrams: int
    centrality: str
    prune: float

    minimums: dict[str, float]
    stop_words: frozenset[str]
    edges: Edges
    words: frozenset[str]
    subtopics: list[list[str]]

    def measure(self, texts: Sequence[str]) -> tuple[NDArray[np.int64], Floats]:
        """Each text's support (how many of its distinct bigrams have a word in the graph) and confidence (share)."""
        counts = np.zeros((len(texts), 2), np.int64)
        for row, text in enumerate(texts):
            bigrams = set(self._bigrams(text))
            counts[row] = sum(not self.words.isdisjoint(bigram) for bigram in bigrams), len(bigrams)
        return counts[:, 0], counts[:, 0] / np.maximum(counts[:, 1], 1)

    def grow(self, positives: Sequence[str]) -> Self:
        """Add these texts' top bigrams to the graph. Earlier texts are not needed, and the minimums stay."""
        added = self._top_bigrams(positives)
        return self._set_graph(self.edges | {pair: self.edges.get(pair, 0) + added[pair] for pair in added})

    def prune_words(self, share: float, centrality: str = "degree") -> Self:
        """Drop that share of the graph's words, least central first."""
        METHODS[self.method].check({"prune": share, "centrality": centrality})
        return self._set_graph(word_graph.pruned(self.edges, share, centrality))

    def subtopics_of(self, text: str) -> list[int]:
        """The places in `subtopics` of those that the text touches, the most touched first."""
        words = set(cut(text))
        touched = [len(words.intersection(group)) for group in self.subtopics]
        return sorted((number for number, count in enumerate(touched) if count), key=lambda number: -touched[number])

    def word_graph(self, max_words: int = word_graph.CORE_WORDS) -> WordGraph:
        return word_graph.drawing(self.edges, self.subtopics, max_words)

    def _bigrams(self, text: str) -> list[Bigram]:
        """Neighbours, once stop words and words of one character are gone."""
        words = (word for word in cut(text) if len(word) > 1 and word not in self.stop_words)
        return [(left, right) for left, right in pairwise(words) if left != right]

    def _top_bigrams(self, texts: Iterable[str]) -> Edges:
        return word_graph.top_bigrams([self._bigrams(text[: self.passage_length]) for text in texts], self.bigrams)

    def _set_graph(self, edges: Edges, subtopics: list[list[str]] | None = None) -> Self:
        self.edges = edges
        self.words = frozenset(chain.from_iterable(edges))
        self.subtopics = word_graph.subtopics(edges) if subtopics is None else subtopics
        return self

    def _learn(self, train: Fold, held: Fold, progress: Progress) -> None:
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

        from mlcore.words.lists import word_list

        self.stop_words = ENGLISH_STOP_WORDS.union(word_list("stop_words"))
        edges = self._top_bigrams(train.texts[row] for row in train.rows(POSITIVE))
        progress(0.3)
        self._set_graph(word_graph.pruned(edges, self.prune, self.centrality))
        progress(0.7)
        self.minimums = {"support": self.min_support, "confidence": self.min_confidence}
        other, candidates = ("support", _SUPPORTS) if self.rule == "confidence" else ("confidence", _CONFIDENCES)
        if not self.minimums[other]:
            measures = self.measure(held.texts)
            self.minimums[other] = max(
                candidates, key=lambda least: held.average_precision(self._rank(*measures, {other: least}))
            )

    def _rank(self, support: NDArray[np.int64], confidence: Floats, minimums: dict[str, float]) -> Floats:
        if self.rule == "confidence":
            return np.where(support >= minimums["support"], confidence, 0.0)
        return np.where(confidence >= minimums["confidence"], support, 0.0)

    def _margins(self, passages: Sequence[str]) -> Floats:
        return self._rank(*self.measure(passages), self.minimums)

    def _cut(self, margins: Floats, held: Fold) -> float:
        # Above zero, or a text that touches the graph nowhere would be positive.
        self.minimums[self.rule] = self.minimums[self.rule] or max(super()._cut(margins, held), 0.01)
        return self.minimums[self.rule]

    def _reasons(self, passage: str) -> list[Span]:
        return [span for word, spans in word_spans(passage).items() if word in self.words for span in spans]

    def _state(self) -> State:
        return super()._state()[0] | {
            "minimums": self.minimums,
            "stop_words": sorted(self.stop_words),
            "edges": [Edge(*bigram, weight) for bigram, weight in self.edges.items()],
            "subtopics": self.subtopics,
        }, {}

    def _restore(self, state: dict[str, Any], arrays: Arrays) -> None:
        super()._restore(state, arrays)
        self.minimums = dict(state["minimums"])
        self.stop_words = frozenset(state["stop_words"])
        self._set_graph({(left, right): weight for left, right, weight in state["edges"]}, state["subtopics"])
