"""Writes posts in bulk, keeping the search index in step."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import repeat
from typing import Any

from django.db import transaction
from django.db.models import Max

from monitoring.core.database import among, exclusive, insert_rows, update_rows
from monitoring.imports.models import Import
from monitoring.posts import identity, restricted_texts, search
from monitoring.posts.models import Post, Repeat
from monitoring.reading import Batch

_COUNTS = ("reposts", "comments", "likes")


@dataclass(frozen=True)
class Rows:
    """A batch made ready for the database. Making one needs no connection."""

    columns: dict[str, Sequence[Any]]
    tokens: list[str] | None
    """None leaves them to `search.add_missing`."""


@contextmanager
def writing() -> Iterator[None]:
    """One short turn at adding, moving or deleting posts."""
    with exclusive("posts"), transaction.atomic():
        yield


def prepare(batch: Batch, scored: dict[str, Sequence[Any]], *, indexed: bool = True) -> Rows:
    moments = {time: f"{datetime.fromtimestamp(time, UTC):%Y-%m-%d %H:%M:%S}" for time in set(batch.times) if time}
    optional: dict[str, Sequence[Any]] = {
        "source_id": batch.ids,
        "published_at": list(map(moments.get, batch.times)),  # type: ignore[arg-type]
        "source": batch.sources,
        "url": batch.urls,
        "author_hash": identity.author_hashes(batch),
        **{name: getattr(batch, name) for name in _COUNTS},
    }
    columns: dict[str, Sequence[Any]] = {
        "fingerprint": identity.fingerprints(batch),
        "text": batch.texts,
        "date_only": [precision == "day" for precision in batch.precisions],
        **scored,
        **{name: values for name, values in optional.items() if values.count(None) < len(values)},
    }
    return Rows(columns, search.tokens(batch.texts) if indexed else None)


def store(origin: Import, rows: Rows) -> None:
    """Add the posts that are new, and note that `origin` brought the others too. Safe to repeat."""
    fingerprints = rows.columns["fingerprint"]
    position = dict(zip(fingerprints, range(len(fingerprints)), strict=True))
    with writing():
        last = Post.objects.aggregate(last=Max("pk"))["last"] or 0
        values = zip(repeat(origin.pk), *rows.columns.values())
        insert_rows(Post._meta.db_table, ["origin_id", *rows.columns], values, skip_conflicts=True)
        added = list(Post.objects.filter(pk__gt=last).order_by("pk").values_list("pk", "fingerprint"))
        places = [position.pop(fingerprint) for _, fingerprint in added]
        if barred := restricted_texts.places_in(rows.columns["text"]):
            copies = (pk for (pk, _), place in zip(added, places, strict=True) if place in barred)
            Post.objects.filter(pk__in=among(copies)).update(restricted=True)
        if rows.tokens:
            search.add([pk for pk, _ in added], [rows.tokens[place] for place in places])
        if position:
            _note_repeats(origin, rows, position)


def _note_repeats(origin: Import, rows: Rows, position: dict[int, int]) -> None:
    """A post seen again keeps its highest counts, since a later crawl shows how far it has spread."""
    counts = [name for name in _COUNTS if name in rows.columns]
    known = Post.objects.filter(fingerprint__in=among(position)).exclude(origin=origin)
    repeats, grown = [], []
    for pk, fingerprint, *stored in known.values_list("pk", "fingerprint", *counts):
        repeats.append((pk, origin.pk))
        if counts:
            seen = [rows.columns[name][position[fingerprint]] for name in counts]
            highest = [new if old is None else max(old, new or 0) for old, new in zip(stored, seen, strict=True)]
            if highest != stored:
                grown.append((*highest, pk))
    insert_rows(Repeat._meta.db_table, ("post_id", "brought_by_id"), repeats, skip_conflicts=True)
    if grown:
        update_rows(Post._meta.db_table, counts, grown)
