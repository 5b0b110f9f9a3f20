"""The forward passes of the topic model's encoder and the BiLSTM, in NumPy."""

import numpy as np

from mlcore.classifiers.exact import Floats, linear, snap
from mlcore.classifiers.tokens import UNKNOWN, Packed
from mlcore.store import Arrays


def bags(documents: list[list[int]], size: int) -> Packed:
    """The topic model knows only the `size` commonest words."""
    return Packed.of([[n for n in document if UNKNOWN < n < size] or [UNKNOWN] for document in documents])


def topic_vectors(documents: list[list[int]], weights: Arrays) -> Floats:
    if "bag.weight" not in weights:
        return np.zeros((len(documents), 0))
    packed = bags(documents, len(weights["bag.weight"]))
    return linear(np.tanh(np.add.reduceat(weights["bag.weight"][packed.ids], packed.starts)), weights, "mean")


def bilstm(documents: list[list[int]], weights: Arrays) -> Floats:
    topics = snap(topic_vectors(documents, weights))
    forward = _last_state(Packed.of(documents), topics, weights, "ahead")
    backward = _last_state(Packed.of([document[::-1] for document in documents]), topics, weights, "back")
    return linear(np.hstack([forward, backward]), weights, "output")[:, 0]


def _last_state(packed: Packed, topics: Floats, weights: Arrays, layer: str) -> Floats:
    embedding, recurrent = weights["embedding.weight"], weights[f"{layer}.weight_hh_l0"].T
    from_word, from_topics = np.split(weights[f"{layer}.weight_ih_l0"].T, [embedding.shape[1]])
    # Longest first, so that the texts still being read at any step are the first rows.
    order = np.argsort(-packed.lengths, kind="stable")
    starts, lengths = packed.starts[order], packed.lengths[order]
    constant = topics[order] @ from_topics + weights[f"{layer}.bias_ih_l0"] + weights[f"{layer}.bias_hh_l0"]
    state, cell = np.zeros((2, len(order), len(recurrent)))
    for step in range(lengths[0]):
        n = np.count_nonzero(lengths > step)
        gates = embedding[packed.ids[starts[:n] + step]] @ from_word + state[:n] @ recurrent + constant[:n]
        admit, keep, candidate, emit = np.split(gates, 4, axis=1)
        cell[:n] = _gate(keep) * cell[:n] + _gate(admit) * np.tanh(candidate)
        state[:n] = snap(_gate(emit) * np.tanh(cell[:n]))
    return state[np.argsort(order)]


def _gate(values: Floats) -> Floats:
    return (np.tanh(values / 2) + 1) / 2
