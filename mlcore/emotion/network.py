"""HCRNN-AM's forward pass in NumPy. Arrays are laid out as (position, text, feature), and layers have torch's names."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mlcore.store import Arrays

Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]
KERNELS = (3, 4, 5)
WORD_STEP = 1 / 8  # word vectors are stored as bytes
_DIRECTIONS = ("l0", "l0_reverse")


def _product(values: Floats, matrix: Floats) -> Floats:
    """One large product, where NumPy would make a small one for each position."""
    return (values.reshape(-1, values.shape[-1]) @ matrix).reshape(*values.shape[:-1], -1)


def _sigmoid(values: Floats) -> Floats:
    return np.tanh(values * 0.5) * 0.5 + 0.5


class Network:
    def __init__(self, weights: Arrays) -> None:
        self._words = weights["words.weight"]
        self._weights = {name: values.astype(np.float32) for name, values in weights.items() if name != "words.weight"}

    def run(self, documents: Sequence[NDArray[np.int64]]) -> tuple[Floats, Floats]:
        """Each text's logits, and its attention at each position. No text may be empty."""
        lengths = np.array([len(document) for document in documents])
        present = np.arange(lengths.max())[:, None] < lengths
        ids = np.zeros((*present.shape, 2), np.int64)
        ids.swapaxes(0, 1)[present.T] = np.concatenate(documents)
        parts = [self._weights["characters.weight"][ids[..., 0]], self._words[ids[..., 1]] * np.float32(WORD_STEP)]
        vectors = np.concatenate(parts, axis=2) * present[..., None]

        states = self._gru(self._lstm(vectors, present), present)
        energy = _product(np.tanh(self._linear(states, "key")), self._weights["query.weight"].T)[..., 0]
        attention = np.exp(np.where(present, energy, -np.inf) - energy.max(0, where=present, initial=-np.inf))
        attention /= attention.sum(0)
        peaks = [self._peaks(vectors, lengths, number) for number in range(len(KERNELS))]
        joined = np.hstack([*peaks, np.einsum("tb,tbf->bf", attention, states)])
        return self._linear(np.maximum(self._linear(joined, "dense"), 0), "output"), attention.T

    def _linear(self, values: Floats, layer: str) -> Floats:
        return _product(values, self._weights[f"{layer}.weight"].T) + self._weights[f"{layer}.bias"]

    def _peaks(self, vectors: Floats, lengths: NDArray[np.int64], number: int) -> Floats:
        size, kernel = KERNELS[number], self._weights[f"convolutions.{number}.weight"]
        padded = np.pad(vectors, [(size // 2, size // 2), (0, 0), (0, 0)])
        steps = len(padded) - size + 1
        maps = _product(padded[:steps], kernel[..., 0].T.copy())
        for shift in range(1, size):
            maps += _product(padded[shift : shift + steps], kernel[..., shift].T.copy())
        maps[np.arange(steps)[:, None] >= lengths + steps - len(vectors)] = -np.inf
        return np.maximum(maps.max(0) + self._weights[f"convolutions.{number}.bias"], 0)

    def _both_ways(self, layer: str, inputs: Floats, present: Mask) -> tuple[Floats, Floats, Floats, Mask]:
        """A layer's input terms, recurrent weights, recurrent bias and mask, with an axis for the two directions.

        The backward direction is reversed in time, so one loop runs both. It meets a text's padding first, where the
        mask holds its state at zero.
        """
        weight_in, bias_in, weight, bias = (
            [self._weights[f"{layer}.{name}_{direction}"] for direction in _DIRECTIONS]
            for name in ("weight_ih", "bias_ih", "weight_hh", "bias_hh")
        )
        forward, backward = (_product(inputs, w.T) + b for w, b in zip(weight_in, bias_in, strict=True))
        return (
            np.stack([forward, backward[::-1]], axis=1),
            np.stack(weight).transpose(0, 2, 1).copy(),
            np.stack(bias)[:, None],
            np.stack([present, present[::-1]], axis=1)[..., None],
        )

    def _lstm(self, inputs: Floats, present: Mask) -> Floats:
        terms, weight, bias, mask = self._both_ways("lstm", inputs, present)
        size = weight.shape[1]
        states = np.empty((*terms.shape[:3], size), np.float32)
        state = cell = np.zeros_like(states[0])
        for step, term in enumerate(terms):
            sums = state @ weight + bias + term
            gates = _sigmoid(sums)
            candidate = np.tanh(sums[..., 2 * size : 3 * size])
            cell = (gates[..., size : 2 * size] * cell + gates[..., :size] * candidate) * mask[step]
            state = np.multiply(gates[..., 3 * size :], np.tanh(cell), out=states[step])
        return np.concatenate([states[:, 0], states[::-1, 1]], axis=2)

    def _gru(self, inputs: Floats, present: Mask) -> Floats:
        terms, weight, bias, mask = self._both_ways("gru", inputs, present)
        size = weight.shape[1]
        states = np.empty((*terms.shape[:3], size), np.float32)
        state = np.zeros_like(states[0])
        for step, term in enumerate(terms):
            sums = state @ weight + bias
            gates = _sigmoid(sums[..., : 2 * size] + term[..., : 2 * size])
            candidate = np.tanh(term[..., 2 * size :] + gates[..., :size] * sums[..., 2 * size :])
            state = np.multiply(candidate + gates[..., size:] * (state - candidate), mask[step], out=states[step])
        return np.concatenate([states[:, 0], states[::-1, 1]], axis=2)
