"""The default method: the frozen starter, with a correction learnt from the office's labels."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlcore import store
from mlcore.classifiers.base import NEGATIVE, POSITIVE, UNLABELLED, Classifier, State, TrainingSet
from mlcore.examples import load_examples
from mlcore.learning.correction import Lessons, fit_correction, fit_from_scratch
from mlcore.progress import Progress, part
from mlcore.screening import load_starter
from mlcore.screening.fitting import Corpus
from mlcore.screening.linear import Linear
from mlcore.screening.model import THRESHOLD, Model
from mlcore.text import Span

MAX_CHARACTERS = {POSITIVE: 3_000_000, NEGATIVE: 3_000_000, UNLABELLED: 9_000_000}
"""Of more text than this, a random sample is used. It bounds the time and memory of training."""
FEWEST_CASES = 8


class Cascade(Classifier):
    """Only the correction is saved. It is added to whichever starter is installed when the file is loaded."""

    method = "cascade"
    from_scratch: bool
    _model: Model

    def score(self, texts: Sequence[str]) -> NDArray[np.float64]:
        return self._model.score(texts)

    def explain(self, text: str) -> list[Span]:
        return self._model.explain(text)

    def _fit(self, data: TrainingSet, progress: Progress) -> None:
        rng = np.random.default_rng(self.seed)
        lessons = _lessons(data, [] if self.from_scratch else [example.text for example in load_examples()], rng)
        progress(0.2)
        if self.from_scratch:
            self._model = fit_from_scratch(lessons, rng, part(progress, 0.2, 1))
        else:
            starter = load_starter()
            self._model = replace(starter, correction=fit_correction(starter, lessons, rng, part(progress, 0.2, 1)))
        self.threshold = THRESHOLD

    def _state(self) -> State:
        return (self._model.correction or self._model).dump()

    def _restore(self, state: dict[str, Any], arrays: store.Arrays) -> None:
        if self.from_scratch:
            self._model = Model.restore(state, arrays)
        else:
            self._model = replace(load_starter(), correction=Linear.restore(state, arrays))


def _lessons(data: TrainingSet, reminders: list[str], rng: np.random.Generator) -> Lessons:
    """One row for each distinct text: of copies, a positive wins, then a negative.

    The `reminders` join as unlabelled texts. They hold the scores of the kinds of case that the office has not met.
    """
    distinct = np.fromiter(data.distinct().values(), np.int64)
    samples, counts = [], []
    for label, limit in MAX_CHARACTERS.items():
        rows = rng.permutation(distinct[data.y[distinct] == label])
        lengths = np.array([len(data.texts[row]) + 1 for row in rows.tolist()], np.int64)
        samples.append(np.sort(rows[np.cumsum(lengths) - lengths < limit]))
        share = len(rows) / max(len(samples[-1]), 1) * (data.unlabelled_weight if label == UNLABELLED else 1)
        counts.append(np.full(len(samples[-1]), share))
    sample = data.take(np.concatenate(samples))
    y = np.append(sample.y, np.full(len(reminders), UNLABELLED))
    groups = np.append(sample.groups, -1 - np.arange(len(reminders)))
    if len(np.unique(groups[y == POSITIVE])) < FEWEST_CASES:  # too few to hold any out, or to tell what they share
        groups = np.arange(len(groups))
    counts.append(np.ones(len(reminders)))
    return Lessons(Corpus([*sample.texts, *reminders]), y == POSITIVE, y != UNLABELLED, groups, np.concatenate(counts))
