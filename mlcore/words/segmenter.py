"""Cutting texts into words."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlcore import store
from mlcore.text import Span, code_points, fold_codes
from mlcore.words import lattice, rules
from mlcore.words.features import Characters, gap_features, total, word_features
from mlcore.words.lexicon import Indices, Lexicon
from mlcore.words.model import FILE, WordsModel, load_model

_BLOCK = 30_000  # characters cut together: enough to hide NumPy's overhead, few enough to stay in the cache
_BETWEEN = "\n" * 4  # as wide as the models can see, so that no text affects its neighbour


class Block(NamedTuple):
    """Some texts joined into one, with the words found in them."""

    joined: str
    characters: Characters
    text_starts: Indices  # with one more for the end
    starts: Indices
    ends: Indices
    from_user: NDArray[np.bool_]


def join(texts: Sequence[str]) -> tuple[str, Indices]:
    """One string, and where each text starts in it."""
    sizes = [0, *(len(text) + len(_BETWEEN) for text in texts)]
    return _BETWEEN.join(["", *texts, ""]), np.cumsum(sizes) + len(_BETWEEN)


def _groups(texts: Sequence[str]) -> Iterator[list[str]]:
    group, size = [], 0
    for text in texts:
        group.append(text)
        size += len(text) + len(_BETWEEN)
        if size >= _BLOCK:
            yield group
            group, size = [], 0
    if group:
        yield group


class _UserWords:
    def __init__(self, words: Iterable[str]) -> None:
        cleaned = [" ".join(parts) for parts in map(str.split, words)]
        cleaned = [word for word in cleaned if len(word) > 1]  # one character is whole wherever it stands
        self._sizes = sorted({len(word) for word in cleaned})
        self._words = Lexicon.of(cleaned)
        self._openings = Lexicon.of([word[: self._sizes[0]] for word in cleaned])

    def find(self, text: Characters) -> Iterator[Span]:
        """Leftmost first, then longest. A word does not match inside a Latin word or a number: AI is not in "said"."""
        if not self._sizes:
            return
        starts = np.flatnonzero(self._openings.find(text.hasher.windows(self._sizes[0])))
        spelt = np.isin(text.kinds, (rules.LETTER, rules.DIGIT))
        inside = np.concatenate([[False], spelt[:-1] & spelt[1:], [False]])
        starts = starts[~inside[starts]]
        longest = np.zeros_like(starts)
        for size in self._sizes:
            ends = np.minimum(starts + size, text.size)
            found = (self._words.find(text.hasher.keys(starts, ends)) > 0) & ~inside[ends]
            longest[found] = ends[found]
        reached = 0
        for start, end in zip(starts[longest > 0].tolist(), longest[longest > 0].tolist(), strict=True):
            if start >= reached:
                reached = end
                yield Span(start, end)


class Segmenter:
    """Cuts as the GSD treebank does, except that `user_words` stay whole, in either script and any case.

    A text's words do not depend on the texts that are cut with it. Cutting many at once is far faster.
    """

    def __init__(self, user_words: Iterable[str] = (), *, model: WordsModel | None = None) -> None:
        self.model = model or load_model(store.shipped(FILE))
        self._user_words = _UserWords(user_words)

    def cut(self, text: str) -> list[str]:
        return self.cut_many([text])[0]

    def cut_many(self, texts: Sequence[str]) -> list[list[str]]:
        """Each text's words as written. Joined, they give the text, spaces aside."""
        result: list[list[str]] = []
        for block in self.blocks(texts):
            joined = block.joined
            words = [joined[start:end] for start, end in zip(block.starts.tolist(), block.ends.tolist(), strict=True)]
            result += [words[a:b] for a, b in pairwise(block.starts.searchsorted(block.text_starts).tolist())]
        return result

    def spans(self, text: str) -> list[Span]:
        """Where the words of `cut` lie in the text."""
        block = next(self.blocks([text]))
        shift = block.text_starts[0]
        return list(map(Span, (block.starts - shift).tolist(), (block.ends - shift).tolist()))

    def blocks(self, texts: Sequence[str]) -> Iterator[Block]:
        """The words as arrays, for callers that work in bulk."""
        return map(self._cut_block, _groups(texts))

    def _cut_block(self, texts: Sequence[str]) -> Block:
        joined, text_starts = join(texts)
        written = code_points(joined)
        folded = fold_codes(written)
        text = Characters(folded, self.model.lexicon)
        gaps = total(self.model.gap_weights, gap_features(text))
        rules.settle(gaps, written, folded, text.kinds)
        in_link = rules.keep_links(gaps, joined)
        from_user = np.zeros(text.size, bool)
        for start, end in self._user_words.find(text):
            if not (in_link[start] or in_link[end]):
                rules.keep_whole(gaps, start, end)
                from_user[start] = True

        graph = lattice.build(text, gaps)
        features = word_features(text, graph.nodes[graph.tails], graph.nodes[graph.heads])
        cuts = lattice.best_cuts(graph, total(self.model.word_weights, features) - self.model.cost_weight * graph.costs)
        words = np.flatnonzero(text.kinds[cuts[:-1]] != rules.SPACE)
        return Block(joined, text, text_starts, cuts[words], cuts[words + 1], from_user[cuts[words]])
