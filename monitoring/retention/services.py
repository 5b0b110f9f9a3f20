from datetime import timedelta

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_noop

from mlcore.progress import Progress, no_progress
from monitoring.audit.log import Action, record
from monitoring.core import preferences
from monitoring.core.database import among
from monitoring.events.models import Mention
from monitoring.events.pipeline import update_events
from monitoring.imports.models import Import
from monitoring.jobs.models import Job
from monitoring.posts import storage
from monitoring.posts.deletion import delete_posts
from monitoring.posts.models import Post, PostQuerySet
from monitoring.screening.context import lend_context

KEY = "retention_days"
CHUNK = 5000


def days() -> int:
    """0 keeps everything."""
    return preferences.get(KEY, 0)


def expired(kept_days: int) -> PostQuerySet:
    """Old unflagged posts that are in no event and that nobody has touched. An undated one is as old as its import.

    A post that lends context to a flagged one stays, or that flag would go with it.
    """
    cutoff = timezone.now() - timedelta(days=kept_days)
    old = Q(published_at__lt=cutoff) | Q(published_at=None, origin__created_at__lt=cutoff)
    posts = Post.objects.filter(old, flagged=False, verdict=None, restricted=False)
    posts = posts.exclude(origin__state__in=[*Import.HIDDEN, Import.State.SCREENING])
    lenders = Post.objects.filter(flagged=True, lender__isnull=False).values("lender")
    return posts.exclude(pk__in=Mention.objects.filter(live=True).values("post")).exclude(pk__in=lenders).unprotected()


def remove_expired(progress: Progress = no_progress) -> int:
    """The setting is read again for each chunk, so that turning it off stops the work."""
    removed, last = 0, 0
    highest = Post.objects.order_by("-pk").values_list("pk", flat=True).first() or 1
    try:
        while kept := days():
            if not (ids := list(expired(kept).filter(pk__gt=last).order_by("pk").values_list("pk", flat=True)[:CHUNK])):
                break
            with storage.writing():
                count = delete_posts(expired(kept).filter(pk__in=among(ids)))
                record(None, Action.CHANGE, gettext_noop("Old posts removed"), count)
            removed, last = removed + count, ids[-1]
            progress(min(last / highest, 1))
    finally:
        if removed:
            lend_context()
            update_events()
    return removed


def is_due() -> bool:
    lately = Job.objects.filter(kind="retention", created_at__gt=timezone.now() - timedelta(days=1))
    return bool(days()) and not lately.exists()
