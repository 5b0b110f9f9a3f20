"""Finding posts worth labelling without the queue: like a given text, or pasted in."""

from collections.abc import Sequence

from django.db.models.functions import Left
from django.utils.translation import gettext as _

from annotation.labelling import labels
from annotation.models import Label, Via
from annotation.sampling import top_ids
from monitoring.accounts.models import User
from monitoring.core.database import among
from monitoring.core.errors import PortalError
from monitoring.imports.models import Import
from monitoring.imports.services import import_records
from monitoring.posts import search
from monitoring.posts.models import Post, PostQuerySet
from monitoring.reading import from_records

LEAD = 1_000
"""How much of a post is compared."""


def sharing_words(texts: Sequence[str], posts: PostQuerySet, words: int, each: int) -> set[int]:
    """For each of the texts' top keywords, the newest posts that hold it."""
    from mlcore.words import keywords
    from monitoring.institutions.vocabulary import segmenter

    wanted = {word for found in keywords([text[:LEAD] for text in texts], segmenter(), words) for word in found}
    newest = posts.order_by("-pk").values_list("pk", flat=True)
    return {pk for word in wanted for pk in newest.filter(pk__in=search.matching([word]))[:each]}


def like(text: str, posts: PostQuerySet, count: int = 30) -> list[Post]:
    """The posts most like `text`, best first."""
    from mlcore.learning.ranking import similar

    pool = sharing_words([text], posts, 6, 200).union(top_ids(posts, 500))
    leads = dict(Post.objects.filter(pk__in=among(pool)).order_by("pk").values_list("pk", Left("text", LEAD)))
    order = list(leads)
    ids = [order[match.position] for match in similar(text, list(leads.values()), count)]
    found = Post.objects.in_bulk(ids)
    return [found[pk] for pk in ids if pk in found]


def paste(text: str, value: str, user: User) -> Label:
    """Label a text, storing it as a post unless it is one already."""
    records = [{"text": text.strip()}]
    cleaned = [each for batch in from_records(records).batches() for each in batch.texts]
    if not cleaned:
        raise PortalError(_("There is no text here to label."))
    same = Post.objects.visible_to(user).filter(pk__in=search.matching([cleaned[0][:50]]), text=cleaned[0])
    if not same.exists():
        import_records(records, name=_("Pasted example"), via=Import.Via.EXAMPLE, user=user)
    if not (post := same.order_by("pk").first()):
        raise PortalError(_("This text cannot be labelled."))
    return labels.label(post, value, user, Via.PASTE)
