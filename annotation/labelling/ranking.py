"""Fills the labelling queue. It takes about a second, so a chore does it and annotators do not wait."""

import time
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import Max
from django.db.models.functions import Left
from django.utils import timezone

from annotation.labelling.seeds import LEAD, sharing_words
from annotation.models import Handout, Label, Settled, Value, Via
from annotation.sampling import random_ids, top_ids
from mlcore.text import fold
from monitoring.core import preferences
from monitoring.core.database import among, exclusive
from monitoring.posts.models import Post, PostQuerySet
from monitoring.screening.models import ModelVersion

LENGTH = 60
LABELS_BETWEEN_RANKINGS = 5
SECONDS_BETWEEN_RANKINGS = 300
"""After any smaller change, such as new posts."""
_TOP, _ORDINARY, _LESSONS = 2_000, 1_000, 3_000
_STATE = "queue_ranked"


def _state() -> dict[str, Any]:
    return {
        "label": Label.objects.aggregate(last=Max("pk"))["last"] or 0,
        "post": Post.objects.aggregate(last=Max("pk"))["last"] or 0,
        "model": ModelVersion.objects.filter(active=True).values_list("file", flat=True).first() or "",
    }


def rerank_if_due() -> None:
    """Only once someone has opened the queue: an office that does not label pays nothing."""
    if not (then := preferences.get(_STATE)):
        return
    now = _state()
    if now["label"] >= then["label"] + LABELS_BETWEEN_RANKINGS or (
        not now.items() <= then.items() and time.time() >= then["time"] + SECONDS_BETWEEN_RANKINGS
    ):
        rerank()


def _unlabelled() -> PostQuerySet:
    """The queue is shared with annotators, so it holds no restricted post."""
    return Post.objects.stored().filter(restricted=False, settled__isnull=True)


def _pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(f" {fold(text[:LEAD])} "))


def _distinct(picks: Sequence[tuple[int, str]], texts: dict[int, str], taken: Sequence[str]) -> list[tuple[int, str]]:
    """The ranker skips copies of what it learns from. This skips copies of the rest: unsure, or in someone's hand."""
    seen, kept = [_pairs(text) for text in taken], []
    for pk, via in picks:
        pairs = _pairs(texts[pk])
        if not any(len(pairs & other) ** 2 >= 0.85**2 * len(pairs) * len(other) for other in seen):
            seen.append(pairs)
            kept.append((pk, via))
    return kept


def _picks(depth: int, rng: np.random.Generator) -> list[tuple[int, str]]:
    from mlcore.learning.ranking import Labelled, rank

    lead, newest = Left("post__text", LEAD), Settled.objects.order_by("-changed_at")
    clear = newest.exclude(value=Value.UNSURE).values_list(lead, "value", "post__score")[:_LESSONS]
    labelled = [Labelled(text, value == Value.RELEVANT, score) for text, value, score in clear][::-1]
    held = Handout.objects.filter(until__gt=timezone.now())
    posts = _unlabelled().exclude(pk__in=held.values("post"))
    ordinary = random_ids(posts, _ORDINARY * depth, rng)
    # The model may have missed a whole kind of post, so the pool also takes those that share words with positives.
    related = sharing_words([each.text for each in labelled if each.relevant][-8:], posts, 3, 50)
    pool = Post.objects.filter(pk__in=among({*top_ids(posts, _TOP * depth), *ordinary, *related}))
    rows = list(pool.order_by("pk").values_list("pk", Left("text", LEAD), "score"))
    texts = {pk: text for pk, text, _score in rows}
    # The pool leans to high scores, so its random picks are replaced by posts drawn from all that are stored.
    known = {each.text for each in labelled}
    drawn = (pk for pk in ordinary if pk in texts and texts[pk] not in known)
    picks = [
        (next(drawn, rows[position][0]) if via == Via.RANDOM else rows[position][0], str(via))
        for position, via in rank(list(texts.values()), [row[2] for row in rows], labelled, LENGTH * depth)
    ]
    unsure = newest.filter(value=Value.UNSURE).values_list(lead, flat=True)[:500]
    return _distinct(picks, texts, [*unsure, *held.values_list(lead, flat=True)])


def rerank() -> None:
    """Replace all that is not in someone's hand, or waiting for a second opinion."""
    with exclusive("queue-ranking"):
        state, rng = _state(), np.random.default_rng()
        picks = _picks(1, rng) or _picks(8, rng)  # copies of labelled posts may have filled the pool
        with exclusive("queue"), transaction.atomic():
            Handout.objects.exclude(via=Via.SECOND).exclude(until__gt=timezone.now()).delete()
            free = set(_unlabelled().filter(pk__in=among(pk for pk, _ in picks)).values_list("pk", flat=True))
            rows = [Handout(post_id=pk, via=via) for pk, via in picks if pk in free]
            Handout.objects.bulk_create(rows, ignore_conflicts=True)
            preferences.put(_STATE, state | {"time": time.time()})
