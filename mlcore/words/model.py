"""The segmenter's model file: the packed dictionary and the weights of the character and word models."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mlcore import store
from mlcore.words.lexicon import Lexicon

FILE = "words.npz"
IDF_STEP = 0.1  # the `idf` column counts in these
_WEIGHT_STEP = 1 / 24  # weights are stored as bytes


@dataclass(frozen=True)
class WordsModel:
    lexicon: Lexicon
    tags: list[str]  # the parts of speech that the lexicon's `tag` column numbers
    gap_weights: NDArray[np.float32]
    word_weights: NDArray[np.float32]
    cost_weight: float  # how far the word model trusts a path's cost

    def save(self, path: Path) -> None:
        weights = np.stack([self.gap_weights, self.word_weights])
        arrays = {"keys": self.lexicon.keys, "weights": (weights / _WEIGHT_STEP).round().clip(-127, 127).astype("i1")}
        store.save(path, {"tags": self.tags, "cost_weight": self.cost_weight}, arrays | self.lexicon.columns)


@cache
def load_model(path: Path) -> WordsModel:
    header, arrays = store.load(path)
    gap_weights, word_weights = arrays.pop("weights") * np.float32(_WEIGHT_STEP)
    return WordsModel(Lexicon(**arrays), header["tags"], gap_weights, word_weights, header["cost_weight"])
