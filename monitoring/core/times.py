"""Days are Beijing days, wherever the machine is."""

from datetime import date, datetime, time, timedelta, timezone

from django.db.models import Q

from mlcore.events import UNKNOWN_DAY

BEIJING = timezone(timedelta(hours=8))


def day_number(moment: datetime | None) -> int:
    """The ordinal day that `mlcore` works with."""
    return moment.astimezone(BEIJING).toordinal() if moment else UNKNOWN_DAY


def day_number_of_epoch(seconds: int | None) -> int:
    return UNKNOWN_DAY if seconds is None else (seconds + 8 * 3600) // 86400 + date(1970, 1, 1).toordinal()


def start_of(day: date) -> datetime:
    return datetime.combine(day, time(), BEIJING)


def within_days(field: str, first: int, last: int) -> Q:
    """Rows whose `field` falls on the ordinal days `first` to `last`."""
    return Q(
        **{f"{field}__gte": start_of(date.fromordinal(first)), f"{field}__lt": start_of(date.fromordinal(last + 1))}
    )


def day_runs(days: set[int], margin: int) -> list[tuple[int, int]]:
    """The days, each widened by `margin`, as the fewest runs of (first, last)."""
    runs: list[tuple[int, int]] = []
    for day in sorted(days - {UNKNOWN_DAY}):
        if runs and day - margin <= runs[-1][1] + 1:
            runs[-1] = (runs[-1][0], day + margin)
        else:
            runs.append((day - margin, day + margin))
    return runs


def iso_of_epoch(seconds: int | None) -> str | None:
    return None if seconds is None else datetime.fromtimestamp(seconds, BEIJING).isoformat()
