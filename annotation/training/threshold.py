"""What each threshold would mean for the office: flags a day, against the share of relevant posts caught."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from django.utils import timezone

from annotation.models import Settled, TrainingRun, Value
from annotation.training.data import JUDGING_POSITIVES
from monitoring.core.times import day_number
from monitoring.posts.models import Post
from monitoring.screening.models import ModelVersion

CHOICES = (0.95, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1, 0.05, 0.02)
DAYS = 90
_MOST_POSTS = 20_000
_LONGEST_QUIET = 7
"""A longer gap between posts that score is taken for a time with no data, not for quiet days."""


@dataclass(frozen=True)
class Option:
    threshold: float
    flags_a_day: float | None
    caught: float | None


@dataclass(frozen=True)
class Outlook:
    """`positives` is how many labels `caught` rests on; with none, it is the model's own estimate."""

    options: list[Option]
    days: int
    positives: int


def _recent() -> tuple[list[float], int]:
    """The scores that matter in the last DAYS days for which there are posts, and how many days those are."""
    posts = Post.objects.stored().filter(context=Post.Context.SETTLED, published_at__lte=timezone.now())
    rows = posts.order_by("-published_at").values_list("published_at", "score")[:_MOST_POSTS]
    dated = [(day_number(moment), score) for moment, score in rows]
    days, first = 1, dated[0][0] if dated else 0
    for later, earlier in pairwise(dict.fromkeys(day for day, _score in dated)):
        if days >= DAYS:
            break
        days, first = days + (later - earlier if later - earlier <= _LONGEST_QUIET else 1), earlier
    return [score for day, score in dated if day >= first], days if dated else 0


def outlook(version: ModelVersion) -> Outlook:
    """For the version in use, from stored scores. Labels that it learnt from would flatter it, and are left out."""
    recent, days = _recent()
    scores = np.array(recent)
    learnt = set(TrainingRun.objects.filter(version=version).values_list("learnt", flat=True).first() or ())
    positives = Settled.objects.lessons().filter(value=Value.RELEVANT).values_list("post", "post__score")
    known = np.array([score for post, score in positives if post not in learnt])
    if len(known) < JUDGING_POSITIVES:
        known = known[:0]

    def caught(threshold: float) -> float | None:
        if len(known):
            return float((known >= threshold).mean())
        return float(scores[scores >= threshold].sum() / scores.sum()) if days else None

    thresholds = sorted({*CHOICES, version.threshold or CHOICES[0]}, reverse=True)
    options = [Option(each, int((scores >= each).sum()) / days if days else None, caught(each)) for each in thresholds]
    return Outlook(options, days, len(known))
