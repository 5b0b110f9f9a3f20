"""Takes an import's posts out again, keeping those that another import brought too."""

from collections import defaultdict

from mlcore.progress import Progress, no_progress
from monitoring.core.database import among
from monitoring.events.pipeline import update_events
from monitoring.imports.models import Import
from monitoring.posts import storage
from monitoring.posts.deletion import delete_posts
from monitoring.posts.models import Post, Repeat
from monitoring.screening.context import lend_context

CHUNK = 5000


def _hand_over(ids: list[int]) -> None:
    """Give each post that has been brought again to another import, a visible one if there is any."""
    repeats = Repeat.objects.filter(post__in=among(ids)).values_list("post", "brought_by", "brought_by__state")
    heir_of = {post: heir for post, heir, _ in sorted(repeats, key=lambda row: (row[2] not in Import.HIDDEN, -row[1]))}
    inherited = defaultdict(list)
    for post, heir in heir_of.items():
        inherited[heir].append(post)
    for heir, posts in inherited.items():
        Post.objects.filter(pk__in=among(posts)).update(origin=heir)
        Repeat.objects.filter(post__in=among(posts), brought_by=heir).delete()


def remove(origin: Import, ending: Import.State, progress: Progress = no_progress) -> None:
    """Labelled posts and evidence stay."""
    origin.move_to(Import.State.REMOVING)
    origin.repeats.all().delete()
    total, handled, last = origin.posts.count(), 0, 0
    while ids := list(origin.posts.filter(pk__gt=last).order_by("pk").values_list("pk", flat=True)[:CHUNK]):
        with storage.writing():
            _hand_over(ids)
            delete_posts(Post.objects.filter(pk__in=among(ids), origin=origin))
        handled, last = handled + len(ids), ids[-1]
        progress(handled / total)
    origin.rejected_rows.all().delete()
    origin.move_to(ending)
    lend_context()
    update_events()
