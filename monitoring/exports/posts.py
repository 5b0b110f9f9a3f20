"""Stored posts in the form that exports and the API give them."""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import orjson
from django.db.models import Max
from django.db.models.functions import Length

from mlcore.events import Reading
from monitoring.core.database import among, chunks
from monitoring.core.times import BEIJING
from monitoring.events.corrections import corrected_reading
from monitoring.events.models import Analysis, Mention
from monitoring.events.reading import READING_FIELDS
from monitoring.posts import identity
from monitoring.posts.models import Post, PostQuerySet

Record = dict[str, Any]

COLUMNS = (
    *("id", "text", "published_at", "time_precision", "source", "url", "author_hash", "reposts", "comments", "likes"),
    *("fingerprint", "score", "flagged", "event", "kind", "persons", "institutions", "keywords", "emotion"),
)
_STORED = (
    *("source_id", "text", "published_at", "date_only", "source", "url", "author_hash", "reposts", "comments", "likes"),
    *("fingerprint", "score", "flagged"),
)
_UNREAD: Record = {"event": None, "kind": None, "persons": [], "institutions": [], "keywords": [], "emotion": None}
_CHUNK = 2000
_CELL = 16_000  # an xlsx cell holds 32,767 UTF-16 units, and a character may take two


def _understood(ids: Sequence[int]) -> dict[int, Record]:
    mentions = Mention.objects.filter(post__in=among(ids), live=True, event__isnull=False)
    main_event = dict(mentions.order_by("-position").values_list("post", "event"))
    corrected = defaultdict(list)
    for mention in mentions.filter(post__in=mentions.filter(as_read__isnull=False).values("post")).order_by("position"):
        corrected[mention.post_id].append(mention)
    found = {}
    for analysis in Analysis.objects.filter(post__in=among(ids)):
        reading = corrected_reading(Reading.from_json(analysis.reading), corrected[analysis.pk])
        event = main_event.get(analysis.pk)
        fields = {name: value(reading) for name, value in READING_FIELDS.items()}
        found[analysis.pk] = {"event": event and str(event), **fields, "emotion": analysis.emotion}
    return found


def records_by_pk(posts: PostQuerySet) -> dict[int, Record]:
    """A page or chunk of posts."""
    found = {pk: dict(zip(COLUMNS, values, strict=False)) for pk, *values in posts.values_list("pk", *_STORED)}
    understood = _understood([pk for pk, record in found.items() if record["flagged"]])
    for pk, record in found.items():
        moment = record["published_at"]
        record["published_at"] = moment and moment.astimezone(BEIJING).isoformat()
        record["time_precision"] = moment and ("day" if record["time_precision"] else "second")
        record["fingerprint"] = identity.written(record["fingerprint"])
        record |= understood.get(pk, _UNREAD)
    return found


def _chunks(posts: PostQuerySet) -> Iterator[list[Record]]:
    """The ids are found first, at eight bytes each, so that a search is not run again for every chunk."""
    for ids in chunks(array("q", posts.order_by("pk").values_list("pk", flat=True).iterator()), _CHUNK):
        yield list(records_by_pk(Post.objects.filter(pk__in=among(ids)).order_by("pk")).values())


def jsonl_bytes(posts: PostQuerySet) -> Iterator[bytes]:
    return (b"\n".join([*map(orjson.dumps, chunk), b""]) for chunk in _chunks(posts))


def table_rows(posts: PostQuerySet) -> Iterator[list[Any]]:
    for chunk in _chunks(posts):
        for record in chunk:
            record["institutions"] = [institution["name"] for institution in record["institutions"]]
            yield ["、".join(cell) if isinstance(cell, list) else cell for cell in record.values()]


def sheet(posts: PostQuerySet) -> tuple[list[str], Iterator[list[Any]]]:
    """A header and rows for xlsx, in which a text too long for one cell goes on in text_2, text_3 and so on."""
    starts = range(_CELL, posts.aggregate(longest=Max(Length("text")))["longest"] or 0, _CELL)
    header = [*COLUMNS, *(f"text_{number}" for number in range(2, len(starts) + 2))]
    rows = (
        [id_, text[:_CELL], *rest, *(text[start : start + _CELL] or None for start in starts)]
        for id_, text, *rest in table_rows(posts)
    )
    return header, rows
