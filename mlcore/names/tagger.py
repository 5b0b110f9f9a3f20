"""The character tagger, in NumPy: embeddings and dictionary features, then residual dilated convolutions.

Every matrix product is between small whole numbers, which float32 adds exactly in any order. So a text's tags do not
depend on its batch, or on how the linear algebra library splits the work.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlcore import store
from mlcore.names.lexicon import Lexicon, roll
from mlcore.names.tags import TAGS, Found, decode
from mlcore.text import Batch, batch, code_points

BIGRAM_BITS = 16
ACTIVATION_STEPS = 32  # Activations are rounded to this many steps a standard deviation,
ACTIVATION_LIMIT = 340  # and clipped so that 384 of them, times weights up to 127, sum to less than 2**24.
_WINDOW = 1024
_CHARACTERS_AT_ONCE = 100_000


class Inputs(NamedTuple):
    """What the network reads, a row for each position of a `Batch`."""

    characters: NDArray[np.int32]
    bigrams: NDArray[np.int32]
    features: NDArray[np.uint8]
    owners: NDArray[np.int32]  # The text that each position belongs to.


def character_table(alphabet: NDArray[np.uint32]) -> NDArray[np.int32]:
    """Embedding rows by code point. Row 0 is for characters outside the alphabet."""
    table = np.zeros(0x10000, dtype=np.int32)
    table[alphabet] = np.arange(1, len(alphabet) + 1)
    return table


def read(texts: Sequence[str], folded: Batch, table: NDArray[np.int32], lexicon: Lexicon) -> Inputs:
    codes = folded.codes
    state = roll(roll(np.zeros(len(codes), dtype=np.uint64), codes), np.append(codes[1:], codes[-1:]))
    bigrams = np.where(codes > 0, state >> np.uint64(64 - BIGRAM_BITS), 0).astype(np.int32)
    written = code_points("\0".join([*texts, ""]))
    capitals = ((written >= ord("A")) & (written <= ord("Z"))).astype(np.uint8) * np.uint8(10)
    owners = np.repeat(np.arange(len(texts), dtype=np.int32), np.diff(folded.starts))
    return Inputs(table.take(codes, mode="clip"), bigrams, np.column_stack([lexicon.features(codes), capitals]), owners)


def _taps(owners: NDArray[np.int32], dilation: int) -> NDArray[np.intp]:
    """The rows that each position reads: itself and a neighbour on each side, or an extra last row beyond its text."""
    size = len(owners)
    taps = np.full((size, 3), size)
    taps[:, 1] = np.arange(size)
    paired = np.flatnonzero(owners[dilation:] == owners[:-dilation])
    taps[paired + dilation, 0] = paired
    taps[paired, 2] = paired + dilation
    return taps


class Tagger:
    def __init__(self, path: Path) -> None:
        header, arrays = store.load(path)
        self.lexicon = Lexicon(
            np.cumsum(arrays.pop("gaps"), dtype=np.uint32), arrays.pop("classes"), arrays.pop("weights")
        )
        self._table = character_table(arrays.pop("alphabet"))
        self._dilations: list[int] = header["dilations"]
        self._bigrams = arrays.pop("bigrams")
        self._arrays = {name: array.astype(np.float32) for name, array in arrays.items()}

    def tag(self, texts: Sequence[str]) -> list[list[Found]]:
        found: list[list[Found]] = []
        first = size = 0
        for last, text in enumerate(texts, 1):
            size += len(text) + 1
            if size >= _CHARACTERS_AT_ONCE or last == len(texts):
                folded = batch(texts[first:last])
                found += decode(self.scores(read(texts[first:last], folded, self._table, self.lexicon)), folded.starts)
                first, size = last, 0
        return found

    def scores(self, inputs: Inputs) -> NDArray[np.float32]:
        """Tag scores, worked out in windows that fit the processor's cache and overlap by the network's reach."""
        reach = sum(self._dilations)
        scores = np.empty((len(inputs.owners), TAGS), dtype=np.float32)
        for start in range(0, len(scores), _WINDOW):
            left = max(0, start - reach)
            window = Inputs(*(array[left : start + _WINDOW + reach] for array in inputs))  # type: ignore[arg-type]
            scores[start : start + _WINDOW] = self._forward(window)[start - left :][:_WINDOW]
        return scores

    def _forward(self, inputs: Inputs) -> NDArray[np.float32]:
        hidden = self._linear("input", np.hstack([self._bigrams[inputs.bigrams], inputs.features], dtype=np.float32))
        hidden += self._arrays["characters"][inputs.characters] * self._arrays["characters.scale"]
        size = len(hidden)
        rounded = np.zeros((size + 1, hidden.shape[1]), dtype=np.float32)  # The last row stands for "beyond the text".
        taps = {dilation: _taps(inputs.owners, dilation) for dilation in set(self._dilations)}
        for layer, dilation in enumerate(self._dilations):
            self._round(f"layer{layer}", hidden, rounded[:size])
            change = self._linear(f"layer{layer}", rounded.take(taps[dilation], axis=0).reshape(size, -1))
            hidden += np.maximum(change, 0, out=change)
        self._round("output", hidden, rounded[:size])
        return self._linear("output", rounded[:size])

    def _round(self, name: str, hidden: NDArray[np.float32], out: NDArray[np.float32]) -> None:
        np.multiply(hidden, self._arrays[f"{name}.gain"], out=out)
        out += self._arrays[f"{name}.shift"]
        np.rint(out, out=out).clip(-ACTIVATION_LIMIT, ACTIVATION_LIMIT, out=out)

    def _linear(self, name: str, whole_numbers: NDArray[np.float32]) -> NDArray[np.float32]:
        result = whole_numbers @ self._arrays[name]
        result *= self._arrays[f"{name}.scale"]
        result += self._arrays[f"{name}.bias"]
        return result


_load = cache(Tagger)


def shipped_tagger() -> Tagger:
    return _load(store.shipped("names.npz"))
