"""The one part of a case that everyone who sees its event may see."""

import hashlib
from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from django.db.models import Q
from django.utils.translation import gettext as _

from monitoring.alerts import services as alerts
from monitoring.alerts.models import Alert, Delivery, Rule
from monitoring.cases.choices import Act
from monitoring.cases.models import Case, Step
from monitoring.core.database import among
from monitoring.events.choices import Level
from monitoring.events.models import Event


class Clearance(NamedTuple):
    date: date
    statement: str


def standing() -> dict[int, Clearance]:
    """Every clearance, by the id of the event that it now belongs to. An office has few, so pages read them at once.

    An event is not cleared while another of its cases stands decided against someone.
    """
    ruled = Q(cleared_on__isnull=False) | Q(pk__in=Step.objects.filter(act=Act.DECIDE).values("case"))
    cases = Case.objects.filter(ruled).exclude(event=None).order_by("cleared_on", "pk")
    rows = list(cases.values_list("event", "cleared_on", "statement"))
    survivors = _survivors({event for event, _day, _statement in rows})
    found: dict[int, Clearance] = {}
    upheld = {survivors[event] for event, day, _statement in rows if not day}
    for event, day, statement in rows:
        if day and survivors[event] not in upheld:
            earlier = found.get(survivors[event])
            found[survivors[event]] = Clearance(day, f"{earlier.statement}\n{statement}" if earlier else statement)
    return found


def _survivors(ids: set[int]) -> dict[int, int]:
    """One query for each depth of merging."""
    now, asked = {pk: pk for pk in ids}, ids
    while asked:
        merged = Event.objects.filter(pk__in=among(asked)).exclude(merged_into=None)
        moves = dict(merged.values_list("pk", "merged_into"))
        now, asked = {pk: moves.get(at, at) for pk, at in now.items()}, set(moves.values())
    return now


def of_events(event_ids: Iterable[int]) -> dict[int, Clearance]:
    """The clearances of those events that have one. An id that was merged away gets its survivor's."""
    if not (cleared := standing()):
        return {}
    return {pk: cleared[now] for pk, now in _survivors(set(event_ids)).items() if now in cleared}


def _key(case: Case) -> str:
    """Empty unless the case clears an event."""
    if not (case.event_id and case.cleared_on):
        return ""
    return f"clearance:{case.event_id}:{hashlib.sha256(f'{case.pk}:{case.statement}'.encode()).hexdigest()[:16]}:"


def announce(before: Case, after: Case) -> None:
    """Tell those who were alerted of a new or reworded clearance, and of one that no longer stands."""
    old, new = _key(before), _key(after)
    if old == new:
        return
    told = Alert.objects.filter(key__startswith=old).order_by("pk").last() if old else None
    if told and before.event:
        told.deliveries.exclude(state=Delivery.State.SENT).update(state=Delivery.State.WITHDRAWN)
        event = before.event.survivor()
        if event.pk not in standing():
            alerts.raise_alert(
                key=f"clearance-withdrawn:{told.pk}",
                rule=Rule.NEW_STAGE,
                summary=lambda: _("Event %(number)d: the office has withdrawn its clearance") % {"number": event.pk},
                link=event.get_absolute_url(),
                level=Level.BLUE,
                event=event,
                watched=True,
            )
    if new and after.event and after.event.survivor().pk in standing():
        times = Alert.objects.filter(key__startswith=new).count()
        alerts.announce_clearance(after.event, key=f"{new}{times}", detail=after.statement)
