"""Comparing a candidate with the model in use."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotation.models import TrainingRun
from annotation.sampling import real_posts, top_ids
from annotation.training.data import Row
from mlcore.classifiers.base import POSITIVE
from mlcore.progress import Progress
from mlcore.screening import Screener
from mlcore.screening.context import with_context
from monitoring.core.database import among, chunks
from monitoring.core.times import day_number
from monitoring.posts.models import Nomination, Post

Floats = NDArray[np.float64]
Verdict = TrainingRun.Verdict

CLEARLY_BETTER = 0.01
F1_SLACK = 0.02
"""With a few dozen positives, one post on the other side of the threshold moves F1 by about this much."""
CHANGES_KEPT = 100
_TOP, _ORDINARY, _CHARACTERS, _CURVE_POINTS = 10_000, 20_000, 5_000_000, 200


def scores_of(screener: Screener, texts: Sequence[str], progress: Progress) -> Floats:
    scores = np.zeros(len(texts))
    for start in range(0, len(texts), 1000):
        progress(start / len(texts))
        scores[start : start + 1000] = screener.score(texts[start : start + 1000])
    return scores


def measure(held: Sequence[Row], scores: Floats, threshold: float) -> tuple[dict[str, float], list[list[float]]]:
    """The figures, and the precision-recall curve. Posts drawn at random count as not relevant, as nearly all are."""
    positive = np.array([row.y == POSITIVE for row in held])
    _values, rank = np.unique(-scores, return_inverse=True)
    found = np.bincount(rank, positive)
    recall, precision = np.cumsum(found) / positive.sum(), np.cumsum(found) / np.cumsum(np.bincount(rank))
    flagged = scores >= threshold
    caught = int((flagged & positive).sum())
    figures = {
        "ap": float(found @ precision / positive.sum()),
        "precision": caught / max(int(flagged.sum()), 1),
        "recall": caught / int(positive.sum()),
        "f1": 2 * caught / int(flagged.sum() + positive.sum()),
    }
    steps = np.flatnonzero(found)
    steps = steps[np.linspace(0, len(steps) - 1, min(len(steps), _CURVE_POINTS)).astype(int)]
    return figures, [recall[steps].round(4).tolist(), precision[steps].round(4).tolist()]


def verdict(candidate: dict[str, float], active: dict[str, float]) -> Verdict:
    """It must rank as well, and do as well at its threshold: a good ranking that flags everything is no gain."""
    if candidate["ap"] < active["ap"] - 1e-9 or candidate["f1"] < active["f1"] - F1_SLACK:
        return Verdict.WORSE
    gain = max(candidate["ap"] - active["ap"], candidate["f1"] - active["f1"] - F1_SLACK)
    return Verdict.BETTER if gain >= CLEARLY_BETTER else Verdict.SAME


def _examined(ids: Sequence[int]) -> list[tuple[Any, ...]]:
    """Whole posts, in the order given, until there is as much text as can be scored quickly."""
    rows: list[tuple[Any, ...]] = []
    characters = 0
    for part in chunks(dict.fromkeys(ids), 500):
        posts = Post.objects.filter(pk__in=among(part))
        found = list(posts.values_list("pk", "text", "published_at", "flagged", "verdict"))
        rows += found
        if (characters := characters + sum(len(row[1]) for row in found)) > _CHARACTERS:
            break
    return rows


def changes(screener: Screener, threshold: float, ordinary: Sequence[Row], progress: Progress) -> dict[str, Any]:
    """The posts that would gain or lose their flag, among the top scored and a sample of the rest.

    Those that a person has ruled on or sent to review keep their state whatever the model says.
    """
    rows = _examined([*top_ids(real_posts(), _TOP), *(row.post for row in ordinary[:_ORDINARY])])
    texts, days = [row[1] for row in rows], np.array([day_number(row[2]) for row in rows], np.int64)
    scores, _lenders = with_context(texts, days, scores_of(screener, texts, progress))
    nominated = set(Nomination.objects.values_list("post", flat=True))
    changed = sorted(
        (score, pk)
        for (pk, _text, _moment, flagged, ruling), score in zip(rows, scores.tolist(), strict=True)
        if ruling is None and pk not in nominated and flagged != (score >= threshold)
    )
    gained = [pk for score, pk in reversed(changed) if score >= threshold]
    lost = [pk for score, pk in changed if score < threshold]
    lists = {"gained_posts": gained[:CHANGES_KEPT], "lost_posts": lost[:CHANGES_KEPT]}
    return {"examined": len(rows), "gained": len(gained), "lost": len(lost), **lists}
