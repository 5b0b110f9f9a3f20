"""A linear model over a block's windows.

Weights are whole numbers, so sums are exact, and a text's score cannot depend on what else is in its batch.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from mlcore import store
from mlcore.screening.features import BUCKETS, NOTHING, Block
from mlcore.screening.lexicon import MAX_CONCEPTS, Masks, concept_bits, lexicon

Floats = NDArray[np.float64]
STEP = 1 / 512
"""The logit that a weight of 1 stands for."""


def sigmoid(logits: Floats) -> Floats:
    return 1 / (1 + np.exp(-np.clip(logits, -700, 700)))


def logit(scores: Floats) -> Floats:
    scores = np.clip(scores, 1e-15, 1 - 1e-15)
    return np.log(scores / (1 - scores))


@dataclass(frozen=True)
class Linear:
    hashed: NDArray[np.int16]
    pairs: NDArray[np.int16]
    bias: float

    @classmethod
    def from_weights(cls, weights: Floats, bias: float) -> Self:
        """From one weight for each column of `Block.matrix`."""
        whole = np.clip(np.rint(weights / STEP), -32767, 32767).astype(np.int16)
        whole[NOTHING] = 0
        return cls(whole[:BUCKETS], whole[BUCKETS:].reshape(MAX_CONCEPTS, MAX_CONCEPTS), bias)

    @classmethod
    def average(cls, models: Sequence["Linear"]) -> Self:
        weights = np.mean([np.append(model.hashed, model.pairs) for model in models], axis=0) * STEP
        return cls.from_weights(weights, float(np.mean([model.bias for model in models])))

    def unit_weights(self, block: Block) -> NDArray[np.int32]:
        """The summed weight of the hashed features that start at each unit."""
        weights = np.zeros(len(block.units.ids), np.int32)
        for grams in block.grams:
            weights += self.hashed.take(grams)
        weights[block.link_places] += self.hashed.take(block.links)
        return weights

    def concept_logits(self, masks: Masks) -> Floats:
        distinct, which = np.unique(masks, return_inverse=True)
        bits = concept_bits(distinct).astype(np.float32)
        return ((bits @ self.pairs.astype(np.float32)) * bits).sum(axis=1, dtype=np.float64)[which] * STEP

    def logits(self, block: Block) -> Floats:
        sums = np.append(0, np.cumsum(self.unit_weights(block), dtype=np.int64))
        hashed = (sums[block.windows.end] - sums[block.windows.start]) * STEP * block.scale
        return hashed + self.concept_logits(block.masks) + self.bias

    def dump(self) -> tuple[dict[str, Any], store.Arrays]:
        return {"bias": self.bias, "concepts": lexicon().names}, {"hashed": self.hashed, "pairs": self.pairs}

    @classmethod
    def restore(cls, header: dict[str, Any], arrays: store.Arrays) -> Self:
        old, new = lexicon().match(header["concepts"])
        pairs = np.zeros((MAX_CONCEPTS, MAX_CONCEPTS), np.int16)
        pairs[np.ix_(new, new)] = arrays["pairs"][np.ix_(old, old)]
        return cls(arrays["hashed"], pairs, header["bias"])
