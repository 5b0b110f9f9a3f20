"""The second stage: a small convolutional network that re-reads the few windows which the linear model finds likely.

It sees each unit as a character vector plus its concepts, so it knows characters that are alike and the order of
words. As in the linear model, all sums are of whole numbers, and so exact whatever the batch.
"""

from dataclasses import dataclass, fields, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from mlcore import store
from mlcore.screening.features import Block
from mlcore.screening.lexicon import Masks, concept_bits, lexicon
from mlcore.screening.linear import Floats
from mlcore.screening.units import Ids, Indices, ranges

GATE = -8.0
"""Windows with a lower linear logit, about 97% of headlines, are not read again."""
SHARE = 0.4
"""The network's share in the logit. It grows from nothing at GATE, so that the order of scores has no jump."""
WIDTH = 3
INPUT_STEP, WEIGHT_STEP = 1 / 32, 1 / 256
LARGEST = 255
"""Inputs and kernels stay within this, so that their products sum to less than 2**24, and float32 holds them."""

_RAMP = 2.0
_BEHIND = 2.5
"""A window this far behind its text's best will not decide the score, and is not read again."""
_WINDOWS_AT_ONCE = 128


class Sequences(NamedTuple):
    """Windows end to end: their units, each unit's concepts, and each window's size."""

    ids: Ids
    masks: Masks
    sizes: Indices


def sequences(block: Block, masks: Masks, chosen: Indices) -> Sequences:
    sizes = block.windows.end[chosen] - block.windows.start[chosen]
    places = ranges(block.windows.start[chosen], sizes)
    return Sequences(block.units.ids[places], masks[places], sizes)


def blend(linear: Floats, network: Floats) -> Floats:
    return linear + SHARE * np.clip((linear - GATE) / _RAMP, 0, 1) * (network - linear)


@dataclass(frozen=True)
class Network:
    """`rows` gives each code point's row in `characters`; its last entry serves all higher units.

    Each layer's last row is its bias.
    """

    rows: NDArray[np.int16]
    characters: NDArray[np.int16]
    concepts: NDArray[np.int16]
    kernels: NDArray[np.int16]
    hidden: NDArray[np.int16]
    output: NDArray[np.int16]

    def read(self, windows: Sequences) -> Floats:
        """Each window's logit."""
        distinct, which = np.unique(windows.masks, return_inverse=True)
        concepts = concept_bits(distinct).astype(np.float32) @ self.concepts.astype(np.float32)
        inputs = concepts[which] + self.characters[self.rows.take(windows.ids, mode="clip")]
        np.clip(inputs, -LARGEST, LARGEST, out=inputs)
        ends = np.cumsum(windows.sizes)
        starts, size = ends - windows.sizes, inputs.shape[1]
        beside = np.concatenate([np.roll(inputs, 1, axis=0), inputs, np.roll(inputs, -1, axis=0)], axis=1)
        beside[starts, :size] = beside[ends - 1, -size:] = 0
        values = np.maximum.reduceat(beside @ self.kernels[:-1].astype(np.float32), starts).astype(np.float64)
        values += self.kernels[-1] / INPUT_STEP
        for layer in (self.hidden, self.output):
            values = (
                np.rint(np.maximum(values, 0) * WEIGHT_STEP) @ layer[:-1].astype(np.float64) + layer[-1] / INPUT_STEP
            )
        return values[:, 0] * (INPUT_STEP * WEIGHT_STEP)

    def refine(self, block: Block, logits: Floats) -> Floats:
        """The linear model's logits for the block's windows, with the likely ones blended with the network's."""
        first = block.windows.first
        best = np.repeat(np.maximum.reduceat(logits, first[:-1]), np.diff(first))
        likely = np.flatnonzero(logits > np.maximum(GATE, best - _BEHIND))
        if not len(likely):
            return logits
        masks, logits = block.unit_masks(), logits.copy()
        for start in range(0, len(likely), _WINDOWS_AT_ONCE):
            chosen = likely[start : start + _WINDOWS_AT_ONCE]
            logits[chosen] = blend(logits[chosen], self.read(sequences(block, masks, chosen)))
        return logits

    def dump(self) -> store.Arrays:
        return {f"network_{field.name}": getattr(self, field.name) for field in fields(self)}

    @classmethod
    def restore(cls, concepts: list[str], arrays: store.Arrays) -> Self:
        network = cls(*(arrays[f"network_{field.name}"] for field in fields(cls)))
        old, new = lexicon().match(concepts)
        vectors = np.zeros_like(network.concepts)
        vectors[new] = network.concepts[old]
        return replace(network, concepts=vectors)
