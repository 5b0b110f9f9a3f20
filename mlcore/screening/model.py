"""A screening model: logits for windows, pooled into one calibrated score for each text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from mlcore import store
from mlcore.screening.explain import telling_words
from mlcore.screening.features import Block
from mlcore.screening.linear import Floats, Linear, sigmoid
from mlcore.screening.network import Network
from mlcore.screening.units import Indices, blocks
from mlcore.text import Span

THRESHOLD = 0.5
"""Training shifts the scores so that the best threshold falls here."""

_LONG = 16
"""Length counts against a text only up to this many windows, or no paragraph could flag a long article."""


def pooling_features(logits: Floats, first: Indices) -> list[Floats]:
    """What a text's score is made from: a constant, its best window, its length, and how far its start falls short."""
    best = np.maximum.reduceat(logits, first[:-1])
    lead = np.maximum(logits[first[:-1]], logits[np.minimum(first[:-1] + 1, first[1:] - 1)])
    length = np.log(np.minimum(np.diff(first), _LONG))
    return [np.ones(len(best)), best, length, np.tanh((best - lead) / 4)]


def pool(logits: Floats, first: Indices, weights: Sequence[float]) -> Floats:
    # Added one by one: a matrix product rounds differently with the size of the batch.
    terms = (weight * feature for weight, feature in zip(weights, pooling_features(logits, first), strict=True))
    return sum(terms, np.zeros(len(first) - 1))


@dataclass(frozen=True)
class Model:
    """The starter has a network, and an office's model a correction too. One trained from scratch has neither."""

    linear: Linear
    pooling: tuple[float, ...]
    network: Network | None = None
    correction: Linear | None = None
    threshold: float = THRESHOLD

    def window_logits(self, block: Block) -> Floats:
        logits = self.linear.logits(block)
        if self.network:
            logits = self.network.refine(block, logits)
        return logits + self.correction.logits(block) if self.correction else logits

    def score(self, texts: Sequence[str]) -> Floats:
        scores = np.empty(len(texts))
        for part in blocks(texts):
            block = Block(texts[part])
            scores[part] = sigmoid(pool(self.window_logits(block), block.windows.first, self.pooling))
        return scores

    def explain(self, text: str) -> list[Span]:
        block = Block([text])
        parts = [self.linear, self.correction] if self.correction else [self.linear]
        return telling_words(text, block, self.window_logits(block), parts)

    def dump(self) -> tuple[dict[str, Any], store.Arrays]:
        """Without the correction, which has a file of its own."""
        header, arrays = self.linear.dump()
        header = {"linear": header, "pooling": self.pooling, "network": self.network is not None}
        return header, arrays | (self.network.dump() if self.network else {})

    @classmethod
    def restore(cls, header: dict[str, Any], arrays: store.Arrays) -> Self:
        network = Network.restore(header["linear"]["concepts"], arrays) if header.get("network") else None
        return cls(Linear.restore(header["linear"], arrays), tuple(header["pooling"]), network)
