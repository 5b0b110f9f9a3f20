"""The forward passes of both TextCNNs, in NumPy."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from mlcore.classifiers.exact import Floats, linear
from mlcore.classifiers.tokens import PAD, Packed
from mlcore.store import Arrays

WIDTHS = (3, 4, 5)

_BEFORE, _AFTER = [PAD] * (min(WIDTHS) - 1), [PAD] * (max(WIDTHS) - 1)


def windows(documents: list[list[int]]) -> Packed:
    """One row of the widest kernel's width for each position, from two before a text's first word to its last."""
    padded = Packed.of([_BEFORE + document + _AFTER for document in documents])
    inside = np.arange(len(padded.ids)) < (padded.starts + padded.lengths - len(_AFTER))[padded.owners]
    return Packed(sliding_window_view(padded.ids, max(WIDTHS))[np.flatnonzero(inside)], padded.lengths - len(_AFTER))


def token_cnn(documents: list[list[int]], weights: Arrays) -> Floats:
    packed = windows(documents)
    inputs = weights["embedding.weight"][packed.ids]
    maps = (linear(inputs[:, :w].reshape(len(inputs), -1), weights, f"kernels.{n}") for n, w in enumerate(WIDTHS))
    return _output([np.maximum.reduceat(values, packed.starts) for values in maps], weights)


def vector_cnn(vectors: Floats, weights: Arrays) -> Floats:
    maps = (linear(sliding_window_view(vectors, w, axis=1), weights, f"kernels.{n}") for n, w in enumerate(WIDTHS))
    return _output([values.max(axis=1) for values in maps], weights)


def _output(pooled: list[Floats], weights: Arrays) -> Floats:
    return linear(np.maximum(np.hstack(pooled), 0), weights, "output")[:, 0]
