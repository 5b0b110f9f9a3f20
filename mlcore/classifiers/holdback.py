"""Setting texts aside before any fitting, and what is measured on them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mlcore.classifiers.base import NEGATIVE, POSITIVE, UNLABELLED, TooFewLabels, TrainingSet
from mlcore.classifiers.exact import Floats
from mlcore.classifiers.tokens import Words, cut

Rows = NDArray[np.intp]

HELD_SHARE = 0.2
# The most texts and characters of each label that a fold keeps. They bound the time and memory of training.
MAX_LABELLED = {POSITIVE: 5_000, NEGATIVE: 10_000}
MAX_CHARACTERS = {POSITIVE: 1_500_000, NEGATIVE: 1_500_000, UNLABELLED: 3_000_000}


@dataclass(frozen=True)
class Fold:
    """A sample of the training set. `weights` is how many stored posts each text stands for."""

    texts: list[str]
    y: NDArray[np.int8]
    weights: Floats

    @cached_property
    def words(self) -> list[Words]:
        return [cut(text) for text in self.texts]

    @property
    def positive(self) -> NDArray[np.bool_]:
        return self.y == POSITIVE

    def rows(self, label: int) -> Rows:
        return np.flatnonzero(self.y == label)

    def average_precision(self, scores: Floats) -> float:
        from sklearn.metrics import average_precision_score

        return float(average_precision_score(self.positive, scores, sample_weight=self.weights))


def split(data: TrainingSet, max_unlabelled: int, max_length: int, seed: int) -> tuple[Fold, Fold]:
    """The training fold and the held-back one. No text is in both, and no case if there are enough cases."""
    rng = np.random.default_rng(seed)
    limits = MAX_LABELLED | {UNLABELLED: max_unlabelled}
    distinct = _distinct(data, max_length)
    positives, others = distinct[data.y[distinct] == POSITIVE], distinct[data.y[distinct] != POSITIVE]
    for rows, which in ((positives, "positives"), (others, "others")):
        if len(rows) < 5:
            raise TooFewLabels(len(rows), 5, which)
    held = np.concatenate([_hold_back(rows, data.groups, rng) for rows in (positives, others)])
    train = np.setdiff1d(distinct, held)
    totals = {label: float((data.y[distinct] == label).sum()) for label in limits}
    totals[UNLABELLED] *= data.unlabelled_weight

    def fold(rows: Rows) -> Fold:
        texts: list[str] = []
        y, weights = [], []
        for label, limit in limits.items():
            drawn = rng.permutation(rows[data.y[rows] == label])[:limit]
            lengths = np.cumsum([min(len(data.texts[row]), max_length) for row in drawn])
            drawn = drawn[lengths <= MAX_CHARACTERS[label]]
            texts += [data.texts[row][:max_length] for row in drawn]
            y += [label] * len(drawn)
            weights += [totals[label] / max(len(drawn), 1)] * len(drawn)
        return Fold(texts, np.array(y, np.int8), np.array(weights))

    return fold(train), fold(held)


def _distinct(data: TrainingSet, max_length: int) -> Rows:
    """One row for each text that is not blank."""
    first = data.distinct(lambda text: text[:max_length].strip())
    first.pop("", None)
    return np.fromiter(first.values(), np.intp)


def _hold_back(rows: Rows, groups: NDArray[np.int64], rng: np.random.Generator) -> Rows:
    """Whole groups, as near to `HELD_SHARE` as they allow; single rows where every group is too large."""
    wanted = max(2, round(HELD_SHARE * len(rows)))
    names, sizes = np.unique(groups[rows], return_counts=True)
    order = rng.permutation(np.flatnonzero(sizes <= wanted))
    before = np.cumsum(sizes[order]) - sizes[order]
    held = rows[np.isin(groups[rows], names[order[before < wanted]])]
    return held if len(held) >= 2 else rng.choice(rows, wanted, replace=False)


def best_cut(scores: Floats, held: Fold) -> float:
    """The cut with the highest recall² / share flagged (Lee and Liu, 2003), halfway to the next lower score.

    That ratio is proportional to precision times recall however many positives hide among the unlabelled texts,
    whereas F1 would count each of them as a false alarm.
    """
    values, rank = np.unique(-scores, return_inverse=True)
    caught = np.cumsum(np.bincount(rank, held.weights * held.positive))
    flagged = np.cumsum(np.bincount(rank, held.weights))
    best = int(np.argmax(caught**2 / flagged))
    return float(-values[best : best + 2].mean())


def calibrate(margins: Floats, held: Fold) -> tuple[float, float]:
    """Slope and intercept that turn a margin into log-odds at the real class rate (Platt scaling)."""
    from sklearn.linear_model import LogisticRegression

    centre, spread = margins.mean(), margins.std() or 1.0
    # The penalty keeps the slope finite where the held-back texts separate perfectly.
    weights = held.weights / held.weights[held.positive].mean()
    model = LogisticRegression(C=10).fit(((margins - centre) / spread)[:, None], held.positive, weights)
    slope = max(float(model.coef_[0, 0]), 0.01) / spread  # never so flat, or reversed, as to change the ranking
    return float(slope), float(model.intercept_[0] - slope * centre)
