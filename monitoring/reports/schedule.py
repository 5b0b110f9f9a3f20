"""Makes each day's and week's report once, and catches up after the machine was off."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta

from django.utils import timezone, translation

from monitoring.core.times import start_of
from monitoring.imports.models import Import
from monitoring.reports import options
from monitoring.reports.models import Report
from monitoring.sources.models import Source

CATCH_UP_DAYS = 10
"""Enough for the longest public holiday."""


def periods_due(chosen: options.Options, now: datetime) -> Iterator[tuple[date, date]]:
    """Oldest first. Each is due on the morning after it ends."""
    now = timezone.localtime(now)
    latest = now.toordinal() - (now.time() < time.fromisoformat(chosen.at))
    for number in range(latest - CATCH_UP_DAYS, latest + 1):
        morning = date.fromordinal(number)
        if 0 < chosen.daily_since <= number:
            yield morning - timedelta(1), morning - timedelta(1)
        if 0 < chosen.weekly_since <= number and morning.weekday() == 0:
            yield morning - timedelta(7), morning - timedelta(1)


def _posts_are_in(last: date, now: datetime) -> bool:
    """On a machine that has just been switched on, a report must not call a day quiet before the feeds are read."""
    for source in Source.objects.filter(enabled=True):
        checked = max(filter(None, (source.succeeded_at, source.failed_at, source.created_at)))
        overdue = checked + timedelta(seconds=source.every_seconds) < now
        if overdue and not source.failures and checked < start_of(last + timedelta(1)):
            return False
    return not Import.objects.filter(state__in=[Import.State.STORING, Import.State.SCREENING]).exists()


def make_due() -> None:
    chosen, now = options.current(), timezone.now()
    for first, last in periods_due(chosen, now):
        if not Report.objects.filter(made_by=None, first_day=first, last_day=last).exists() and _posts_are_in(
            last, now
        ):
            from monitoring.reports.services import for_period

            with translation.override(chosen.language):
                for_period(first, last, None)
