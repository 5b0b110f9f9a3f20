"""The dashboard's charts. Each bar leads to its events."""

from typing import Any

from django.db.models import Count
from django.urls import reverse

from monitoring.events.choices import Kind
from monitoring.events.models import EventInstitution, EventQuerySet, Mention
from monitoring.ui import charts

TOP_INSTITUTIONS = 10


def _link(filters: dict[str, Any], **more: Any) -> str:
    return reverse("events:list", query={"status": "open", **filters, **more})


def volume(events: EventQuerySet, days: tuple[int, int] | None, filters: dict[str, Any]) -> charts.Chart | None:
    mentions = Mention.objects.filter(event__in=events.values("pk"), live=True, day__gt=0)
    if days:
        mentions = mentions.filter(day__range=days)
    per_day = dict(mentions.values_list("day").annotate(posts=Count("post", distinct=True)))
    return charts.over_time(per_day, lambda first, last: _link(filters, start=first, end=last))


def kinds(events: EventQuerySet, filters: dict[str, Any]) -> charts.Chart | None:
    counts = events.order_by().values_list("kind").annotate(count=Count("pk")).order_by("-count", "kind")
    return charts.ranking([(str(Kind(kind).label), count, _link(filters, kind=kind)) for kind, count in counts])


def institutions(events: EventQuerySet, filters: dict[str, Any]) -> charts.Chart | None:
    named = EventInstitution.objects.filter(event__in=events.values("pk"))
    counts = named.values_list("name").annotate(count=Count("pk")).order_by("-count", "name")[:TOP_INSTITUTIONS]
    return charts.ranking([(name, count, _link(filters, institution=name)) for name, count in counts])
