"""Drawing posts without reading the whole table."""

from itertools import islice

import numpy as np

from monitoring.core.database import among
from monitoring.posts.models import Post, PostQuerySet

_MOST_TRIES = 100
"""For each post wanted. Deleted posts leave gaps among the ids."""


def real_posts() -> PostQuerySet:
    return Post.objects.stored().real()


def random_ids(posts: PostQuerySet, count: int, rng: np.random.Generator) -> list[int]:
    """Up to `count` of the posts, each as likely as any other, in random order."""
    ids = Post.objects.order_by("pk").values_list("pk", flat=True)
    first, last = ids.first(), ids.last()
    if first is None or last is None:
        return []
    tries = first + rng.choice(last - first + 1, min(last - first + 1, max(count * _MOST_TRIES, 50_000)), replace=False)
    found: list[int] = []
    step = min(max(2 * count, 500), 20_000)
    for start in range(0, len(tries), step):
        part = tries[start : start + step].tolist()
        present = set(posts.filter(pk__in=among(part)).values_list("pk", flat=True))
        found += islice(filter(present.__contains__, part), count - len(found))
        if len(found) == count:
            break
    return found


def top_ids(posts: PostQuerySet, count: int) -> list[int]:
    """The highest scored, from the indexed few that score at all."""
    best = posts.candidates().order_by("-score", "pk")
    return list(best.values_list("pk", flat=True)[:count])
