"""The second stage: small convolutional networks that re-read the few windows which the linear model finds likely.

Each sees a unit as a character vector plus its concepts, so it knows characters that are alike and the order of
words. With so few real cases one network depends much on its seed, so their logits are averaged. As in the linear
model, all sums are of whole numbers, and so exact whatever the batch.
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

GATE = -6.5
"""Windows with a lower linear logit, about 98% of headlines, are not read again."""
SHARE = 0.5
"""The network's share in the logit. It grows from nothing at GATE, so that the order of scores has no jump."""
WIDTH = 3
REACHES = (1, 2)
"""How far to each side the two convolutions look. Together they cover seven units."""
INPUT_STEP, WEIGHT_STEP = 1 / 32, 1 / 256
LARGEST = 255
"""Inputs and kernels stay within this, so that their products sum to less than 2**24, and float32 holds them."""

_RAMP = 2.0
_BEHIND = 2.5
"""A window this far behind its text's best will not decide the score, and is not read again."""
_WINDOWS_AT_ONCE = 64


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


def _neighbours(sizes: Indices, reach: int) -> Indices:
    """For each unit, the places of the one `reach` before it, itself and the one after; -1 outside its window."""
    ends = np.cumsum(sizes)
    places = np.arange(ends[-1])[:, None] + [-reach, 0, reach]
    inside = (places >= np.repeat(ends - sizes, sizes)[:, None]) & (places < np.repeat(ends, sizes)[:, None])
    return np.where(inside, places, -1)


def _convolve(values: NDArray[np.float32], neighbours: Indices, layer: NDArray[np.int16]) -> NDArray[np.float32]:
    """Without the bias. The last row of `values` is zeros, and stands for what lies outside a window."""
    return values.take(neighbours, axis=0).reshape(len(neighbours), -1) @ layer[:-1].astype(np.float32)


@dataclass(frozen=True)
class Network:
    """`rows` gives each code point's row in `characters`; its last entry serves all higher units.

    The other arrays have one entry for each member of the ensemble. A layer's last row is its bias.
    """

    rows: NDArray[np.int16]
    characters: NDArray[np.int16]
    concepts: NDArray[np.int16]
    mixer: NDArray[np.int16]
    kernels: NDArray[np.int16]
    hidden: NDArray[np.int16]
    output: NDArray[np.int16]

    def read(self, windows: Sequences) -> Floats:
        """Each window's logit."""
        distinct, which = np.unique(windows.masks, return_inverse=True)
        bits, rows = concept_bits(distinct).astype(np.float32), self.rows.take(windows.ids, mode="clip")
        near, far = (_neighbours(windows.sizes, reach) for reach in REACHES)
        starts, total = np.cumsum(windows.sizes) - windows.sizes, np.zeros(len(windows.sizes))
        padded = np.zeros((len(rows) + 1, self.characters.shape[2]), np.float32)
        units = padded[:-1]
        for member, characters in enumerate(self.characters):
            np.add((bits @ self.concepts[member].astype(np.float32))[which], characters[rows], out=units)
            np.clip(units, -LARGEST, LARGEST, out=units)
            mixed = _convolve(padded, near, self.mixer[member])
            mixed += self.mixer[member, -1].astype(np.float32) / INPUT_STEP
            mixed *= WEIGHT_STEP
            units += np.rint(np.maximum(mixed, 0, out=mixed), out=mixed)
            np.minimum(units, LARGEST, out=units)
            values = np.maximum.reduceat(_convolve(padded, far, self.kernels[member]), starts).astype(np.float64)
            values += self.kernels[member, -1] / INPUT_STEP
            for layer in (self.hidden[member], self.output[member]):
                values = np.rint(np.maximum(values, 0) * WEIGHT_STEP) @ layer[:-1].astype(np.float64)
                values += layer[-1] / INPUT_STEP
            total += values[:, 0]
        return total * (INPUT_STEP * WEIGHT_STEP / len(self.characters))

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
        vectors[:, new] = network.concepts[:, old]
        return replace(network, concepts=vectors)
