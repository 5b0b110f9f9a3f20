"""Brings events into line with the flagged posts. It starts from what the database says, so it is safe to repeat."""

from django.db import transaction
from django.db.models import Q, QuerySet

from mlcore.progress import Progress, no_progress, part
from monitoring.core.database import among, chunks, exclusive
from monitoring.events.grouping import group_new_mentions
from monitoring.events.models import Event, Mention
from monitoring.events.reading import read_new_posts
from monitoring.events.summary import refresh


def follow_flags(mentions: QuerySet[Mention]) -> None:
    counts = Q(pinned=True) | Q(post__flagged=True)
    for live, wrong in ((True, mentions.filter(counts, live=False)), (False, mentions.filter(~counts, live=True))):
        if events := dict(wrong.values_list("pk", "event")):
            with transaction.atomic():
                Mention.objects.filter(pk__in=among(events)).update(live=live)
                Event.objects.filter(pk__in=among(filter(None, events.values()))).update(stale=True)


def update_events(progress: Progress = no_progress, *, wait: bool = True) -> None:
    with exclusive("events", wait=wait):
        follow_flags(Mention.objects.all())
        read_new_posts(part(progress, 0, 0.6))
        group_new_mentions()
        stale = list(Event.objects.filter(stale=True).values_list("pk", flat=True))
        for number, ids in enumerate(chunks(stale, 25)):
            progress(0.7 + 0.3 * number * 25 / len(stale))
            refresh(ids)
