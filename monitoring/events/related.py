"""Events that resemble one another, by the names and keywords that they share."""

import math
from collections import Counter

from monitoring.events.models import Event, EventQuerySet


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
