"""A screening model: logits for windows, pooled into one calibrated score for each text."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from mlcore import store
from mlcore.screening.explain import telling_words
from mlcore.screening.features import Block
from mlcore.screening.linear import Floats, Linear, sigmoid
from mlcore.screening.units import Indices, blocks
from mlcore.text import Span

THRESHOLD = 0.5
"""Training shifts the scores so that the best threshold falls here."""


def pooling_features(logits: Floats, first: Indices) -> list[Floats]:
    """What a text's score is made from: a constant, its best window, its length, and how far its start falls short."""
    best = np.maximum.reduceat(logits, first[:-1])
    lead = np.maximum(logits[first[:-1]], logits[np.minimum(first[:-1] + 1, first[1:] - 1)])
    return [np.ones(len(best)), best, np.log(np.diff(first)), np.tanh((best - lead) / 4)]


def pool(logits: Floats, first: Indices, weights: Sequence[float]) -> Floats:
    # Added one by one: a matrix product rounds differently with the size of the batch.
    terms = (weight * feature for weight, feature in zip(weights, pooling_features(logits, first), strict=True))
    return sum(terms, np.zeros(len(first) - 1))


@dataclass(frozen=True)
class Model:
    """The logits of the `parts` add up: the starter has one, and an office's correction is a second."""

    parts: tuple[Linear, ...]
    pooling: tuple[float, ...]
    threshold: float = THRESHOLD

    def window_logits(self, block: Block) -> Floats:
        return sum((part.logits(block) for part in self.parts), np.zeros(len(block.masks)))

    def corrected(self, correction: Linear) -> Self:
        return replace(self, parts=(*self.parts, correction))

    def score(self, texts: Sequence[str]) -> Floats:
        scores = np.empty(len(texts))
        for part in blocks(texts):
            block = Block(texts[part])
            scores[part] = sigmoid(pool(self.window_logits(block), block.windows.first, self.pooling))
        return scores

    def explain(self, text: str) -> list[Span]:
        block = Block([text])
        return telling_words(text, block, self.window_logits(block), self.parts)

    def dump(self) -> tuple[dict[str, Any], store.Arrays]:
        (linear,) = self.parts
        header, arrays = linear.dump()
        return {"linear": header, "pooling": self.pooling}, arrays

    @classmethod
    def restore(cls, header: dict[str, Any], arrays: store.Arrays) -> Self:
        return cls((Linear.restore(header["linear"], arrays),), tuple(header["pooling"]))
