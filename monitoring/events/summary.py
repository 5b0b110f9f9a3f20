"""Sums an event up from its mentions: card, counts, names, risk and status."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from datetime import date
from typing import Any

from django.db import transaction

from mlcore.events.card import Card, summarise
from mlcore.events.grouping import keys
from monitoring.core.times import UNKNOWN_DAY
from monitoring.events.choices import Stage, Status
from monitoring.events.models import Decision, Event, EventInstitution, EventKey, Mention
from monitoring.events.risk import rate
from monitoring.events.signals import event_changed, event_split, event_summarised, events_merged

__all__ = ["event_changed", "event_split", "event_summarised", "events_merged", "refresh"]

GROWTH_TO_COME_BACK = 1.5


def _card_json(card: Card, mentions: Sequence[Mention]) -> dict[str, Any]:
    def with_post(part: Any) -> dict[str, Any]:
        plain = asdict(part)
        return {"post": mentions[plain.pop("mention")].post_id, **plain}

    return {
        "keywords": card.keywords,
        "facts": [{"slot": slot, **with_post(fact)} for slot, fact in card.facts.items()],
        **{name: list(map(with_post, getattr(card, name))) for name in ("timeline", "persons", "institutions")},
    }


def _describe(event: Event, mentions: Sequence[Mention]) -> None:
    read = [mention.for_mlcore() for mention in mentions]
    card, posts = summarise(read), [mention.post for mention in mentions]
    days = [date.fromordinal(mention.day) for mention in mentions if mention.day != UNKNOWN_DAY]
    event.title, event.kind, event.stage, event.card = card.title, card.kind, card.stage, _card_json(card, mentions)
    event.first_day, event.last_day = min(days, default=None), max(days, default=None)
    event.voices = len({post.author_hash for post in posts if post.author_hash})
    event.top_score = max(post.score for post in posts)
    EventKey.objects.bulk_create(EventKey(event=event, key=key) for key in set().union(*map(keys, read)))
    EventInstitution.objects.bulk_create(EventInstitution(event=event, name=name) for name in event.concerned)


def _set_status(event: Event) -> None:
    """The last ruling stands, except that a dismissed event comes back if it grows by half or moves on."""
    ruling = event.decisions.rulings().order_by("pk").last()
    event.came_back = (
        ruling is not None
        and ruling.action == Decision.Action.DISMISS
        and (
            event.post_count >= ruling.details["post_count"] * GROWTH_TO_COME_BACK
            or Stage.values.index(event.stage) > Stage.values.index(ruling.details["stage"])
        )
    )
    if ruling is None or event.came_back:
        event.status = Status.NEW
    else:
        event.status = Status.CONFIRMED if ruling.action == Decision.Action.CONFIRM else Status.DISMISSED


@transaction.atomic
def refresh(ids: Iterable[int]) -> None:
    for event in Event.objects.select_for_update().filter(pk__in=list(ids)).order_by("pk"):
        if event.merged_into and event.mentions.update(event=event.survivor()):  # grouped while it was being merged
            refresh([event.survivor().pk])
        live = event.mentions.filter(live=True).select_related("post__analysis").defer("post__analysis__reading")
        mentions = list(live.order_by("day", "post__published_at", "post__fingerprint", "position"))
        event.keys.all().delete()
        event.institutions.all().delete()
        event.post_count, event.stale = len({mention.post_id for mention in mentions}), False
        if mentions:
            _describe(event, mentions)
            event_summarised.send(Event, event=event, mentions=mentions)
            rate(event, mentions)
        else:
            event.title, event.card = "", {}
        _set_status(event)
        event.save()
        event_changed.send(Event, event=event)
