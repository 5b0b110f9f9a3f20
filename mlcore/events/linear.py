"""The small classifiers of kind, stage and role: softmax regression on hashed features, in NumPy."""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from mlcore import store
from mlcore.text import code_points

MODEL = "kinds.npz"
_MIXER = np.uint32(0x9E3779B1)
_HEADLINE = 60
_READ = 500


class Features(NamedTuple):
    """Hashes, so that no word or name is kept in the weights, and their values."""

    ids: NDArray[np.uint32]
    values: NDArray[np.float64]


def hashed(name: str) -> int:
    return zlib.crc32(name.encode("utf-8", "replace"))


def named(names: Iterable[str], value: float = 1.0) -> Features:
    ids = np.array(list(map(hashed, names)), np.uint32)
    return Features(ids, np.full(len(ids), value))


def worded(text: str, cues: Iterable[str]) -> Features:
    """The 1- to 3-grams of the opening, those of the headline counting double, and the cues that rules have found.

    An n-gram counts once, or a row of exclamation marks would outvote the words.
    """
    ones = code_points(text[:_READ]) * _MIXER
    twos = (ones[:-1] * _MIXER + ones[1:] + 1) * _MIXER
    threes = (twos[:-1] * _MIXER + ones[2:] + 2) * _MIXER
    opening = _distinct(ones, twos, threes)
    headline = opening if len(text) <= _HEADLINE else _distinct(*(n[:_HEADLINE] for n in (ones, twos, threes)))
    ids = np.concatenate([opening, headline])
    extra = named(["", *cues], 0.3)
    values = np.full(len(ids), 1 / np.sqrt(2 * len(ids) + 20))
    return Features(np.concatenate([ids, extra.ids]), np.concatenate([values, extra.values]))


def _distinct(*grams: NDArray[np.uint32]) -> NDArray[np.uint32]:
    ids = np.sort(np.concatenate(grams))
    return np.concatenate([ids[:1], ids[1:][ids[1:] != ids[:-1]]])


@dataclass(frozen=True)
class Softmax:
    """`ids` are sorted, and `weights` has a row for each."""

    classes: list[str]
    ids: NDArray[np.uint32]
    weights: NDArray[np.float16]

    def chances(self, features: Features) -> dict[str, float]:
        rows = np.minimum(self.ids.searchsorted(features.ids), len(self.ids) - 1)
        logits = (features.values * (self.ids[rows] == features.ids)) @ self.weights[rows]
        odds = np.exp(logits - logits.max())
        return dict(zip(self.classes, (odds / odds.sum()).tolist(), strict=True))


@dataclass(frozen=True)
class Models:
    kind: Softmax
    stage: Softmax
    role: Softmax

    def arrays(self) -> store.Arrays:
        return {
            f"{name}_{part}": np.asarray(array)
            for name, model in vars(self).items()
            for part, array in vars(model).items()
        }

    @classmethod
    def from_arrays(cls, arrays: store.Arrays) -> Self:
        return cls(
            *(
                Softmax(arrays[f"{name}_classes"].tolist(), arrays[f"{name}_ids"], arrays[f"{name}_weights"])
                for name in ("kind", "stage", "role")
            )
        )


@cache
def shipped_arrays() -> store.Arrays:
    return store.load(store.shipped(MODEL))[1]


@cache
def shipped_models() -> Models:
    return Models.from_arrays(shipped_arrays())
