"""Screening: how likely each post is to be about a particular case of research misconduct."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from mlcore import store
from mlcore.screening.model import Model
from mlcore.text import Span

STARTER = "screening.npz"


class Screener(Protocol):
    @property
    def threshold(self) -> float: ...

    def score(self, texts: Sequence[str]) -> NDArray[np.float64]:
        """Each text's own score, from 0 to 1, the same to the last bit whatever else is in the batch."""

    def explain(self, text: str) -> list[Span]:
        """The words behind the score, in the order of the text."""


def load_starter(path: Path | None = None) -> Model:
    """The shipped starter, or one that the training command wrote to `path`."""
    path = path or store.shipped(STARTER)
    try:
        return Model.restore(*store.load(path))
    except KeyError as error:
        raise store.ModelFileError(f"The model file {path.name} holds no starter model.") from error


def load_screener(path: Path | None = None) -> Screener:
    """The starter, or the classifier saved at `path`."""
    if path is None:
        return load_starter()
    from mlcore import classifiers

    header, arrays = store.load(path)
    return Model.restore(header, arrays) if "pooling" in header else classifiers.load(path)
