"""A hashed dictionary of words, with classes and frequencies. It tells the tagger which words cover a character."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from mlcore.text import Span, code_points

CLASSES = ("nr", "nrt", "ns", "nt", "nz", "j", "n", "v", "other", "listed")
LONGEST_WORD = 8
# For each class: words of two, three or more characters, that begin at, run through or end at a character.
FEATURES = len(CLASSES) * 9
_MULTIPLIER = 0x9E3779B97F4A7C15
_FILTER_SHIFT = 10
_LOG2_CORPUS = 26  # The frequencies come from about 60 million words.
_SHORT_NAME_WEIGHT = 8
_MARGIN = 4


def _hash(word: str) -> int:
    state = 0
    for character in word:
        state = (state + ord(character) + 1) * _MULTIPLIER % 2**64
        state ^= state >> 29
    return state >> 32


def roll(state: NDArray[np.uint64], codes: NDArray[np.uint32]) -> NDArray[np.uint64]:
    """One step of `_hash`, for every position at once."""
    state = (state + codes + np.uint64(1)) * np.uint64(_MULTIPLIER)
    return state ^ (state >> np.uint64(29))


class Lexicon:
    def __init__(self, hashes: NDArray[np.uint32], classes: NDArray[np.uint8], weights: NDArray[np.uint8]) -> None:
        self.hashes, self.classes, self.weights = hashes, classes, weights
        self._maybe = np.zeros(1 << (32 - _FILTER_SHIFT), dtype=bool)
        self._maybe[hashes >> _FILTER_SHIFT] = True

    @classmethod
    def build(cls, words: Mapping[str, tuple[str, int]]) -> "Lexicon":
        """From folded words with their class and frequency. A word's weight is the logarithm of its frequency."""
        table = sorted(
            (_hash(word), CLASSES.index(kind), frequency.bit_length())
            for word, (kind, frequency) in words.items()
            if len(word) <= LONGEST_WORD
        )
        hashes, classes, weights = np.array(table, dtype=np.uint32).T
        return cls(hashes.copy(), classes.astype(np.uint8), weights.astype(np.uint8))

    def _find(self, hashes: NDArray[np.uint32]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The positions in `hashes` that are words, and their rows."""
        positions = np.flatnonzero(self._maybe[hashes >> _FILTER_SHIFT])
        rows = np.minimum(self.hashes.searchsorted(hashes[positions]), len(self.hashes) - 1)
        found = self.hashes[rows] == hashes[positions]
        return positions[found], rows[found]

    def _words(self, codes: NDArray[np.uint32]) -> list[tuple[int, NDArray[np.intp], NDArray[np.intp]]]:
        """For each length, where words start and their rows."""
        state = np.zeros(len(codes) + 1, dtype=np.uint64)
        words = []
        for length in range(1, min(LONGEST_WORD, len(codes)) + 1):
            state = roll(state[:-1], codes[length - 1 :])
            starts, rows = self._find((state >> np.uint64(32)).astype(np.uint32))
            words.append((length, starts, rows))
        return words

    def features(self, codes: NDArray[np.uint32]) -> NDArray[np.uint8]:
        features = np.zeros((len(codes), FEATURES), dtype=np.uint8)
        for length, starts, rows in self._words(codes)[1:]:
            columns = self.classes[rows] * 9 + min(length - 2, 2) * 3
            values = self.weights[rows] + 4
            for offset in range(length):
                features[starts + offset, columns + (offset > 0) + (offset == length - 1)] = values
        return features

    def is_word(self, word: str) -> bool:
        """Whether the dictionary has it, as anything but a personal name."""
        _, rows = self._find(np.array([_hash(word)], dtype=np.uint32))
        return any(CLASSES[kind] not in ("nr", "nrt") for kind in self.classes[rows].tolist())

    def stands_alone(self, folded: str, span: Span) -> bool:
        """Whether the likeliest cut of the text makes `span` a word: 北大 is one in 去北大, not in 东北大雪."""
        left = max(0, span.start - _MARGIN)
        codes = code_points(folded[left : span.end + _MARGIN])
        weights = {(i, i + 1): 0 for i in range(len(codes))}
        for length, starts, rows in self._words(codes):
            for start, weight in zip(starts.tolist(), self.weights[rows].tolist(), strict=True):
                weights[start, start + length] = weight
        own = (span.start - left, span.end - left)
        weights[own] = max(weights.get(own, 0), _SHORT_NAME_WEIGHT)
        best = {0: (0, False)}
        for word in sorted(weights):
            score, passed = best[word[0]]
            path = (score + weights[word] - _LOG2_CORPUS, passed or word == own)
            best[word[1]] = max(path, best.get(word[1], path))
        return best[len(codes)][1]
