"""Places new mentions in events. A mention that has an event never moves, so events keep their identity."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Q

from mlcore import events as ml
from mlcore.events.grouping import RECENT_DAYS, assign, keys_of
from monitoring.core.database import among, chunks, update_rows
from monitoring.core.times import UNKNOWN_DAY, day_runs
from monitoring.events.models import Event, EventKey, Mention


def _events_in_reach(new: Sequence[ml.Mention]) -> set[int]:
    reachable: set[int] = set()
    for names in chunks(set().union(*keys_of(new)), 900):
        reachable.update(EventKey.objects.filter(key__in=names).values_list("event", flat=True))
    days = {mention.day for mention in new}
    near = [Q(day__range=run) for run in day_runs(days, RECENT_DAYS)] + [Q(day=UNKNOWN_DAY)]
    for wanted in near:
        reachable.update(Mention.objects.filter(wanted, event__isnull=False).values_list("event", flat=True).distinct())
    return reachable


def group_new_mentions() -> None:
    live = Mention.objects.filter(live=True).select_related("post").order_by("day", "post__fingerprint", "position")
    rows = list(live.filter(event=None))
    if not rows:
        return
    new = [row.for_mlcore() for row in rows]
    known = [
        (row.for_grouping(), row.event_id)
        for row in live.filter(event__in=among(_events_in_reach(new)))
        if row.event_id
    ]
    places = assign(known, new)
    with transaction.atomic():
        groups = list(dict.fromkeys(place for place in places if place < 0))
        created = dict(zip(groups, Event.objects.bulk_create(Event() for _ in groups), strict=True))
        ids = [created[place].pk if place < 0 else place for place in places]
        update_rows(Mention._meta.db_table, ["event_id"], zip(ids, (row.pk for row in rows), strict=True))
        Event.objects.filter(pk__in=among(set(ids))).update(stale=True)
