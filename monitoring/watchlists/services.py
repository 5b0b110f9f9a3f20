"""Changes to the watchlist. Each queues one job, which brings the stored posts and events into line."""

import uuid
from collections.abc import Iterable

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from monitoring.accounts.models import User
from monitoring.core import preferences
from monitoring.core.errors import PortalError
from monitoring.institutions import vocabulary
from monitoring.jobs.services import enqueue_once
from monitoring.watchlists import current
from monitoring.watchlists.models import Sort, Watched

JOB = "apply_watchlist"
LONGEST_NAME = 100
MOST = {Sort.INSTITUTION: 500, Sort.KEYWORD: 2000, Sort.PERSON: 100_000}


def _changed(user: User | None) -> None:
    preferences.put(current.EDITION, uuid.uuid4().hex)
    enqueue_once(JOB, user=user)


def _checked(name: str) -> str:
    if not 2 <= len(name) <= LONGEST_NAME:
        limits = {"name": name[:20], "most": LONGEST_NAME}
        raise PortalError(_("“%(name)s” cannot be watched: an entry has 2 to %(most)d characters.") % limits)
    return name


def _add(sort: Sort, rows: Iterable[Watched]) -> None:
    Watched.objects.bulk_create(rows, ignore_conflicts=True, batch_size=2000)
    if Watched.objects.filter(sort=sort).count() > MOST[sort]:
        raise PortalError(_("This list holds at most %(most)d entries.") % {"most": MOST[sort]})


@transaction.atomic
def save(institutions: Iterable[str], keywords: Iterable[str] = (), user: User | None = None) -> None:
    """Replace our institutions and the keywords."""
    for sort, names in ((Sort.INSTITUTION, map(vocabulary.official_name, institutions)), (Sort.KEYWORD, keywords)):
        Watched.objects.filter(sort=sort).delete()
        _add(sort, [Watched(sort=sort, name=_checked(name)) for name in names])
    _changed(user)


@transaction.atomic
def add_people(people: Iterable[tuple[str, str]], user: User | None = None, *, replace: bool = False) -> None:
    """Add (name, unit) pairs to the roster, or `replace` it. A name that was marked as common stays so."""
    roster = Watched.objects.filter(sort=Sort.PERSON)
    common = set(roster.filter(common=True).values_list("name", flat=True))
    if replace:
        roster.delete()
    rows = [
        Watched(sort=Sort.PERSON, name=_checked(name), unit=unit[:LONGEST_NAME], common=name in common)
        for name, unit in people
    ]
    _add(Sort.PERSON, rows)
    _changed(user)


@transaction.atomic
def remove(entries: QuerySet[Watched], user: User | None = None) -> None:
    entries.delete()
    _changed(user)


@transaction.atomic
def set_common(name: str, common: bool, user: User | None = None) -> None:
    Watched.objects.filter(sort=Sort.PERSON, name=name).update(common=common)
    _changed(user)
