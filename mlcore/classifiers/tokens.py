"""Texts as words, and words as numbers."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple, Self

import numpy as np
import rjieba
from numpy.typing import NDArray

from mlcore.text import Span, fold

PAD, UNKNOWN = 0, 1
Words = list[str]

_NOT_WORD = re.compile(r"[\W_]")


def _pieces(text: str) -> list[str]:
    return rjieba.cut(_NOT_WORD.sub(" ", fold(text)))


def cut(text: str) -> Words:
    """Folded words, without punctuation."""
    return [piece for piece in _pieces(text) if not piece.isspace()]


def word_spans(text: str) -> dict[str, list[Span]]:
    """Each word that `cut` gives, with every place where it stands."""
    spans: dict[str, list[Span]] = {}
    start = 0
    for piece in _pieces(text):
        if not piece.isspace():
            spans.setdefault(piece, []).append(Span(start, start + len(piece)))
        start += len(piece)
    return spans


class Packed(NamedTuple):
    """Texts' word numbers end to end, so that one long text does not make the others carry padding."""

    ids: NDArray[np.int64]
    lengths: NDArray[np.int64]

    @classmethod
    def of(cls, documents: Sequence[Sequence[int]]) -> Self:
        return cls(np.fromiter(chain.from_iterable(documents), np.int64), np.fromiter(map(len, documents), np.int64))

    @property
    def starts(self) -> NDArray[np.int64]:
        return np.cumsum(self.lengths) - self.lengths

    @property
    def owners(self) -> NDArray[np.int64]:
        """The text that each word belongs to."""
        return np.repeat(np.arange(len(self.lengths)), self.lengths)


class Vocabulary:
    """Numbers words from 2, most frequent first. Below them are `PAD` and `UNKNOWN`."""

    def __init__(self, words: Words) -> None:
        self.words = words
        self._numbers = {word: number for number, word in enumerate(words, start=2)}

    @classmethod
    def of(cls, documents: Iterable[Words], limit: int = 30_000) -> Self:
        """The commonest words that occur twice or more, or those that occur at all if there are none."""
        counts = Counter(chain.from_iterable(documents)).most_common(limit)
        return cls([word for word, count in counts if count > 1] or [word for word, _ in counts])

    def __len__(self) -> int:
        return len(self.words) + 2

    def encode(self, documents: Iterable[Words]) -> list[list[int]]:
        """A text with no words reads as one unknown word."""
        return [[self._numbers.get(word, UNKNOWN) for word in words] or [UNKNOWN] for words in documents]
