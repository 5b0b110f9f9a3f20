"""Who decides that a post is flagged: a manager first, then a nomination, then the score."""

from collections.abc import Mapping

from django.db import transaction
from django.db.models import Q

from monitoring.core.database import among
from monitoring.posts.models import Nomination, Post, PostQuerySet
from monitoring.screening.active import active_model


def deserves_flag() -> Q:
    suggested = Q(score__gte=active_model().threshold) | Q(pk__in=Nomination.objects.values("post"))
    return Q(verdict=True) | Q(verdict__isnull=True) & suggested


def reflag(posts: PostQuerySet) -> None:
    """Set `flagged` on these posts. `update_events` then brings events into line."""
    wanted = deserves_flag()
    with transaction.atomic():
        posts.stored().filter(wanted, flagged=False).update(flagged=True)
        posts.filter(flagged=True).exclude(wanted).update(flagged=False)


@transaction.atomic
def nominate(details: Mapping[int, str], by: Nomination.By) -> None:
    """Send posts (by id, each with a few words on why) to review whatever their score."""
    rows = [Nomination(post_id=pk, by=by, detail=detail) for pk, detail in details.items()]
    Nomination.objects.bulk_create(rows, ignore_conflicts=True)
    posts = Post.objects.filter(pk__in=among(details))
    if by == Nomination.By.MANAGER:
        posts.update(verdict=None)  # the later of two managers' decisions stands
    reflag(posts)


@transaction.atomic
def withdraw(posts: PostQuerySet, by: Nomination.By) -> None:
    nominations = Nomination.objects.filter(post__in=posts, by=by)
    affected = among(nominations.values_list("post", flat=True))
    nominations.delete()
    reflag(Post.objects.filter(pk__in=affected))
