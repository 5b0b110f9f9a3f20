"""Reads names, kind, stage and emotion from posts. Only flagged posts are read, which keeps imports quick."""

from collections.abc import Callable, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Q

from mlcore.emotion import emotions
from mlcore.events import Reading, read_posts
from monitoring.core.database import among, chunks
from monitoring.core.times import day_number
from monitoring.events.models import Analysis, Event, Mention
from monitoring.institutions.vocabulary import directory, segmenter
from monitoring.jobs.registry import Progress
from monitoring.posts.models import Post

READING_FIELDS: dict[str, Callable[[Reading], Any]] = {
    "kind": lambda reading: reading.kind,
    "persons": lambda reading: [person.name for person in reading.persons],
    "institutions": lambda reading: [{"text": org.text, "name": org.label} for org in reading.institutions],
    "keywords": lambda reading: reading.keywords,
}
"""A reading's part of a post, as exports, `analyze` and the API give it."""

CHUNK = 500


def read(texts: Sequence[str]) -> list[Reading]:
    return read_posts(texts, directory(), segmenter())


def read_new_posts(progress: Progress) -> None:
    """Give an analysis and mentions to each post under review that has no analysis."""
    unread = Post.objects.stored().filter(analysis=None)
    pinned = Q(pk__in=Mention.objects.filter(pinned=True).values("post"))
    ids = sorted(
        {pk for wanted in (Q(flagged=True), pinned) for pk in unread.filter(wanted).values_list("pk", flat=True)}
    )
    for number, chunk in enumerate(chunks(ids, CHUNK)):
        progress(number * CHUNK / len(ids))
        posts = list(Post.objects.filter(pk__in=among(chunk)).only("text", "published_at").order_by("pk"))
        texts = [post.text for post in posts]
        _save(posts, read(texts), emotions(texts))


@transaction.atomic
def _save(posts: Sequence[Post], readings: Sequence[Reading], felt: Sequence[str]) -> None:
    """A post that is read again keeps its mentions where they are, with their names brought up to date."""
    present = set(Post.objects.filter(pk__in=among(post.pk for post in posts)).values_list("pk", flat=True))
    found = [row for row in zip(posts, readings, felt, strict=True) if row[0].pk in present]
    Analysis.objects.bulk_create(
        Analysis(post=post, reading=reading.to_json(), emotion=emotion) for post, reading, emotion in found
    )
    earlier = Mention.objects.filter(post__in=among(present))
    Event.objects.filter(pk__in=earlier.values("event")).update(stale=True)
    sizes = {post.pk: len(reading.items) for post, reading, _ in found}
    loose = earlier.filter(pinned=False).values_list("pk", "post", "position")
    Mention.objects.filter(pk__in=among(pk for pk, post, position in loose if position >= sizes[post])).delete()
    mentions = [
        Mention(post=post, position=position, item=item.to_json(), day=day_number(post.published_at))
        for post, reading, _ in found
        for position, item in enumerate(reading.items)
    ]
    Mention.objects.bulk_create(
        mentions, update_conflicts=True, update_fields=["item"], unique_fields=["post", "position"]
    )
