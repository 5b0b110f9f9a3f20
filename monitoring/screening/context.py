"""Event context for stored posts. New posts re-score their stored neighbours, so file boundaries change nothing."""

from typing import Any

import numpy as np
from django.db import transaction

from mlcore.screening.context import WINDOW_DAYS, with_context
from monitoring.core.database import among, exclusive, update_rows
from monitoring.core.times import day_number, day_runs, within_days
from monitoring.posts.models import Post, PostQuerySet
from monitoring.screening.flags import reflag


def _days(posts: PostQuerySet) -> set[int]:
    return {day_number(moment) for moment in posts.values_list("published_at", flat=True).distinct()}


def lend_context() -> None:
    """Settle the final score and flag of every pending post, and of the neighbours that it may affect."""
    pending = Post.objects.stored().filter(context=Post.Context.PENDING)
    with exclusive("context"):
        due = _days(pending)
        for first, last in day_runs(due, WINDOW_DAYS):
            _settle(first, last, due)
        with transaction.atomic():
            undated = pending.filter(published_at=None)
            reflag(undated)
            undated.update(context=Post.Context.SETTLED)


def _settle(first: int, last: int, due: set[int]) -> None:
    """A post that arrived meanwhile on another day than those `due` stays pending: its neighbours reach further."""
    around = (
        Post.objects.stored().candidates().filter(within_days("published_at", first - WINDOW_DAYS, last + WINDOW_DAYS))
    )
    rows = list(
        around.order_by("fingerprint").values_list(
            "pk", "text", "published_at", "own_score", "score", "lender", "context"
        )
    )
    if not rows:
        return
    ids, texts, moments, own, *stored = zip(*rows, strict=True)
    days = [day_number(moment) for moment in moments]
    scores, lenders = with_context(texts, np.array(days), np.array(own))
    changed: list[tuple[Any, ...]] = []
    for pk, day, score, lender, *was in zip(ids, days, scores.tolist(), lenders.tolist(), *stored, strict=True):
        now = [score, ids[lender] if lender >= 0 else None, Post.Context.SETTLED.value if day in due else was[-1]]
        if first <= day <= last and now != was:
            changed.append((*now, pk))
    with transaction.atomic():
        update_rows(Post._meta.db_table, ("score", "lender_id", "context"), changed)
        reflag(Post.objects.filter(pk__in=among(row[-1] for row in changed)))


def unsettle_all() -> None:
    """After every post has been scored anew."""
    with exclusive("context"):
        Post.objects.filter(context=Post.Context.SETTLED).update(context=Post.Context.PENDING)


def unsettle_neighbours(posts: PostQuerySet) -> None:
    """Before posts are deleted: whatever they lent must be worked out again."""
    for first, last in day_runs(_days(posts.filter(context__isnull=False)), WINDOW_DAYS):
        neighbours = Post.objects.filter(within_days("published_at", first, last), context=Post.Context.SETTLED)
        neighbours.update(context=Post.Context.PENDING)
