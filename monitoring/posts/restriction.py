"""A post that exposes someone stays for managers to read, and leaves annotators, exports and its events' cards."""

from django.utils.translation import gettext_noop

from monitoring.accounts.models import User
from monitoring.audit.log import Action, record
from monitoring.core.database import among
from monitoring.events.models import Mention
from monitoring.events.summary import refresh
from monitoring.posts import restricted_texts, search, storage
from monitoring.posts.models import Post


def _copies(post: Post) -> list[int]:
    """The index finds them without reading every post."""
    word = max(post.text[:500].split(), key=len, default="")[:40]
    if not any(map(str.isalnum, word)):
        return [post.pk]
    return [post.pk, *Post.objects.filter(pk__in=search.matching([word]), text=post.text).values_list("pk", flat=True)]


@storage.writing()
def restrict(post: Post, user: User, restricted: bool) -> None:
    """Posts with the very same text go with it, whether they are stored or arrive later."""
    restricted_texts.note(post.text, restricted)
    ids = _copies(post)
    Post.objects.filter(pk__in=among(ids)).update(restricted=restricted)
    refresh(
        set(Mention.objects.filter(post__in=among(ids), live=True).exclude(event=None).values_list("event", flat=True))
    )
    what = gettext_noop("Post restricted") if restricted else gettext_noop("Restriction lifted")
    record(user, Action.CHANGE, what, post.pk)
