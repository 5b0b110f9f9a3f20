"""A word list held as sorted hashes, so that it loads at once and a whole batch of spans is looked up together."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlcore.text import batch

Indices = NDArray[np.int64]
Keys = NDArray[np.uint64]

MIX = np.uint64(0x9E3779B97F4A7C15)
_BASE = 0xD6E8FEB86659FD93
_KEY_BITS = 48  # one false match in about 10^9 look-ups


class Hasher:
    """The key of any span of an array of code points, in constant time (a polynomial hash, modulo 2^64)."""

    def __init__(self, codes: NDArray[np.uint32]) -> None:
        self._sums = np.zeros(len(codes) + 1, np.uint64)
        np.cumsum(np.full(len(codes), _BASE, np.uint64).cumprod() * (codes + 1), out=self._sums[1:])
        self._inverses = np.full(len(codes) + 1, pow(_BASE, -1, 2**64), np.uint64).cumprod() * MIX

    def keys(self, starts: Indices | slice, ends: Indices | slice) -> Keys:
        return (self._sums[ends] - self._sums[starts]) * self._inverses[starts] >> np.uint64(64 - _KEY_BITS)

    def windows(self, size: int) -> Keys:
        """The key of every span of `size` characters, by its start."""
        return self.keys(slice(None, -size), slice(size, None))


def keys_of(words: Sequence[str]) -> Keys:
    codes, starts = batch(words)
    return Hasher(codes).keys(starts[:-1], starts[1:] - 1)


class Lexicon:
    """Rows are numbered from 1 in the order of the sorted keys; row 0 stands for every unknown word."""

    def __init__(self, keys: Keys, **columns: NDArray[Any]) -> None:
        self.keys, self.columns = keys, columns
        bits = len(keys).bit_length() + 1
        self._shift = np.uint64(_KEY_BITS - bits)
        self._ended = np.append(keys, np.uint64(2**_KEY_BITS))
        self._first = np.zeros(2**bits + 1, np.int32)
        np.cumsum(np.bincount((keys >> self._shift).view(np.int64), minlength=2**bits), out=self._first[1:])

    @classmethod
    def of(cls, words: Sequence[str]) -> "Lexicon":
        return cls(np.unique(keys_of(words)))

    def find(self, keys: Keys) -> NDArray[np.int32]:
        """Start at each key's bucket and step on: several times faster than a binary search."""
        at = self._first.take((keys >> self._shift).view(np.int64))
        behind = np.flatnonzero(self._ended.take(at) < keys)
        while len(behind):
            at[behind] += 1
            behind = behind[self._ended[at[behind]] < keys[behind]]
        return (at + 1) * (self._ended.take(at) == keys)
