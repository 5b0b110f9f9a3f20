"""Scores stored posts again after the model has changed. Each post carries its model's stamp, so this resumes."""

from django.db import transaction
from django.db.models import Max

from monitoring.core.database import among, exclusive, update_rows
from monitoring.jobs.registry import Progress
from monitoring.posts.models import Post, PostQuerySet
from monitoring.screening.active import active_model
from monitoring.screening.context import unsettle_neighbours

CHUNK = 10_000


def rescore(posts: PostQuerySet, progress: Progress) -> None:
    """Give the active model's own score to those of `posts` that lack it. `lend_context` must follow."""
    model, done = active_model(), 0
    last = Post.objects.aggregate(last=Max("pk"))["last"]
    outdated = posts.exclude(model_stamp=model.stamp).order_by("pk")
    while texts := dict(outdated.filter(pk__gt=done).values_list("pk", "text")[:CHUNK]):
        columns = model.columns(list(texts.values()))
        rows = zip(*columns.values(), [None] * len(texts), texts, strict=True)
        with exclusive("context"), transaction.atomic():
            unsettle_neighbours(Post.objects.filter(pk__in=among(texts)))
            update_rows(Post._meta.db_table, [*columns, "lender_id"], rows)
        done = max(texts)
        progress(min(1, done / last))
