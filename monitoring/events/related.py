"""Events that resemble one another, by the names and keywords that they share."""

import math
from collections import Counter
from datetime import timedelta

from monitoring.events.choices import Status
from monitoring.events.models import Event, EventQuerySet

SAME_EPISODE = timedelta(days=30)


def similar(event: Event, among: EventQuerySet, most: int) -> list[Event]:
    """The likest first. A term counts for more the fewer events have it."""
    own = set(event.terms.splitlines())
    rows = among.exclude(pk=event.pk).values_list("pk", "terms")
    shared = {pk: own.intersection(terms.splitlines()) for pk, terms in rows}
    holders = Counter(term for terms in shared.values() for term in terms)
    names = {*event.accused, *event.concerned}

    def likeness(pk: int) -> float:
        return sum(math.log(1 + len(shared) / holders[term]) * (3 if term in names else 1) for term in shared[pk])

    alike = [pk for pk, terms in shared.items() if len(terms) > 1 or terms & names]
    best = sorted(alike, key=lambda pk: (-round(likeness(pk), 6), -pk))[:most]
    found = among.in_bulk(best)
    return [found[pk] for pk in best if pk in found]


def likely_whole(event: Event, among: EventQuerySet) -> Event | None:
    """A larger event of the same weeks with a name in common, of which this unreviewed one may be a piece.

    Grouping keeps doubtful posts apart, since a wrong merge pins an allegation on someone. A reviewer can tell at once.
    """
    if event.status != Status.NEW or not event.first_day:
        return None
    larger = among.exclude(status=Status.DISMISSED).filter(
        post_count__gt=event.post_count,
        first_day__lte=event.first_day + SAME_EPISODE,
        last_day__gte=event.first_day - SAME_EPISODE,
    )
    names = {*event.accused, *event.concerned}
    named = [other for other in similar(event, larger, 5) if names & {*other.accused, *other.concerned}]
    return max(named, key=lambda other: other.post_count, default=None)
