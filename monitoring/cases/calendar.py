"""China's working days, with 调休, and the arithmetic of periods. A period starts on the day after its event."""

from collections.abc import Iterable
from datetime import date, timedelta
from functools import cache
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from monitoring.cases.choices import Unit
from monitoring.cases.models import CalendarYear

DAY = timedelta(days=1)


class Year(NamedTuple):
    days_off: frozenset[date]
    working_weekends: frozenset[date]
    announced: bool


@cache
def built_in(year: int) -> Year:
    """For a year whose arrangement it lacks, `holidays` gives the statutory days and no working weekend.

    Every year that it does know has some. The next year is loaded too: its New Year can be worked for in December.
    """
    from holidays.countries.china import China

    china = China(years=[year, year + 1])
    days_off, worked = (frozenset(day for day in days if day.year == year) for days in (china, china.weekend_workdays))
    return Year(days_off, worked, bool(worked))


def _dates(written: Iterable[str]) -> frozenset[date]:
    return frozenset(map(date.fromisoformat, written))


def add_months(day: date, months: int) -> date:
    """The same day of the month, or the last day of a month that is too short."""
    return day + relativedelta(months=months)


class Calendar:
    def __init__(self, entered: Iterable[CalendarYear] = ()) -> None:
        self.entered = {row.year: Year(_dates(row.days_off), _dates(row.working_weekends), True) for row in entered}

    @classmethod
    def of_office(cls) -> "Calendar":
        return cls(CalendarYear.objects.all())

    def year(self, number: int) -> Year:
        return self.entered.get(number) or built_in(number)

    def is_working(self, day: date) -> bool:
        year = self.year(day.year)
        return day in year.working_weekends or (day.weekday() < 5 and day not in year.days_off)

    def add_working_days(self, day: date, count: int) -> date:
        """A negative count goes back."""
        step = DAY if count > 0 else -DAY
        for _count in range(abs(count)):
            day += step
            while not self.is_working(day):
                day += step
        return day

    def add(self, day: date, length: int, unit: str) -> date:
        if unit == Unit.WORKING_DAYS:
            return self.add_working_days(day, length)
        return add_months(day, length) if unit == Unit.MONTHS else day + length * DAY

    def is_known(self, first: date, last: date) -> bool:
        return all(self.year(number).announced for number in range(first.year, last.year + 1))
