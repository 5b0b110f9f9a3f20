"""Puts any method's scores on the starter's scale, keeping their order.

Event context, the queue and the admin's threshold all assume that 0.5 is the threshold and that ordinary posts lie
under the context floor. A paper's method may flag from 0.003, or give half of all posts more than the floor.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mlcore.screening import Screener
from mlcore.screening.context import FLOOR
from mlcore.screening.model import THRESHOLD
from mlcore.text import Span

ORDINARY_SHARE = 0.985
_STEPS = 8


@dataclass(frozen=True)
class Rescaled:
    """`knots` are the method's scores, and what each becomes. Between them the scale is straight."""

    inner: Screener
    knots: list[list[float]]
    threshold: float = THRESHOLD

    def score(self, texts: Sequence[str]) -> NDArray[np.float64]:
        return np.interp(self.inner.score(texts), self.knots[0], self.knots[1])

    def explain(self, text: str) -> list[Span]:
        return self.inner.explain(text)


def knots_for(threshold: float, ordinary_scores: NDArray[np.float64]) -> list[list[float]]:
    """From the method's own threshold, and its scores for a random sample of posts."""
    cut = min(max(threshold, 1e-12), 1 - 1e-12)
    ordinary = float(np.quantile(ordinary_scores, ORDINARY_SHARE)) if len(ordinary_scores) else 0.0
    low = min(max(ordinary, cut * 1e-6), cut * 0.999)
    above = np.geomspace(cut, 1, _STEPS)[1:], np.linspace(THRESHOLD, 1, _STEPS)[1:]
    return [
        [0.0, *np.geomspace(low, cut, _STEPS).tolist(), *above[0].tolist()],
        [0.0, *np.geomspace(0.99 * FLOOR, THRESHOLD, _STEPS).tolist(), *above[1].tolist()],
    ]
