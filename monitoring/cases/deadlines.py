"""A case's deadlines. They are worked out when asked for, so they follow every corrected day, rule and calendar."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from django.utils import timezone
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from monitoring.accounts.models import User
from monitoring.cases.calendar import DAY, Calendar, add_months
from monitoring.cases.choices import FINISHED, Act, MediaStart, Origin, Period, Sanction, Unit
from monitoring.cases.models import Case, CaseQuerySet, Measure, Step, Target

_TRIAGE = (Act.ACCEPT, Act.REFUSE, Act.FORWARD)
_OUTCOMES = (Act.DECIDE, Act.CLEAR)
_CLOCKS = {  # the step that starts a period, and those that end it
    Act.ACCEPT: (Period.INQUIRY, (*_OUTCOMES, Act.FORWARD)),
    Act.REPORT: (Period.INFORM, (Act.INFORM,)),
    Act.DECIDE: (Period.REPORT_UP, (Act.REPORT_UP, *_OUTCOMES)),
    Act.SERVE: (Period.APPEAL, (Act.APPEAL,)),
    Act.APPEAL: (Period.APPEAL_ACCEPTANCE, (Act.APPEAL_ACCEPT, Act.APPEAL_REFUSE)),
    Act.APPEAL_ACCEPT: (Period.REVIEW, (Act.UPHOLD, *_OUTCOMES)),
}
_STATUSES = {
    "late": (_("Overdue"), "level-3"),
    "today": (_("Due today"), "level-2"),
    "near": (_("Due soon"), "level-1"),
    "running": (_("In time"), "info"),
    "paused": (_("Clock stopped"), "warning"),
    "met": (_("Met"), "good"),
    "met_late": (_("Met late"), "bad"),
    "over": (_("Period over"), ""),
}
PRESSING = ("late", "today", "near")
MEASURE_WARNING_DAYS = 30


@dataclass(frozen=True)
class Deadline:
    case: Case
    code: str
    """A `Period`, "target" or "measure"."""
    source: int
    """The id of the step, target or measure that it comes from."""
    title: str | Promise
    due: date
    status: str
    start: date | None = None
    rule: str = ""
    stretched: bool = False
    met_on: date | None = None
    provisional: bool = False
    """It counts working days in a year whose holidays are not known yet."""
    guessed: bool = False
    """It runs from a step that the ledger did not date."""

    @property
    def is_open(self) -> bool:
        return self.status in (*PRESSING, "running", "paused")

    @property
    def status_label(self) -> str:
        return str(_STATUSES[self.status][0])

    @property
    def badge(self) -> str:
        return _STATUSES[self.status][1]


def _lead_start(case: Case) -> date:
    starts: dict[str, date | None] = {MediaStart.FOUND: case.found_on, MediaStart.PUBLISHED: case.published_on}
    chosen = starts.get(case.rule_set.media_start) if case.origin == Origin.MEDIA else None
    return min(chosen or case.received_on, case.received_on)


def _stretched(due: date, steps: Iterable[Step], until: date) -> date:
    """Extensions run on from the end of the period. A suspension adds its days, unless time had already run out."""
    stopped = None
    for step in steps:
        if step.act == Act.EXTEND:
            due = add_months(due, step.months or 0)
        elif step.act == Act.SUSPEND and step.on <= due:
            stopped = step.on
        elif step.act == Act.RESUME and stopped:
            due, stopped = due + (step.on - stopped), None
    return due + (until - stopped) if stopped else due


class Clock:
    """Reads cases that were loaded `in_full`."""

    def __init__(self, calendar: Calendar | None = None, today: date | None = None) -> None:
        self.calendar, self.today = calendar or Calendar.of_office(), today or timezone.localdate()

    def _status(self, case: Case, due: date, met_on: date | None, warning: int = 0) -> str:
        """`warning` is a longer notice than the rule set's, in days."""
        if met_on:
            return "met" if met_on <= due else "met_late"
        if due <= self.today:
            return "late" if due < self.today else "today"
        soon = self.calendar.add_working_days(self.today, case.rule_set.warn_days)
        return "near" if due <= max(soon, self.today + warning * DAY) else "running"

    def _period(
        self, case: Case, period: Period, first: Step | None, later: Sequence[Step], ends: Sequence[Act]
    ) -> Iterator[Deadline]:
        if period not in case.rule_set.periods:
            return
        length, unit = case.rule_set.periods[period]
        start = first.on if first else _lead_start(case)
        end = next((step for step in later if step.act in ends), None)
        if end.undated if end else case.state in FINISHED:
            return
        due = plain = self.calendar.add(start, length, unit)
        if period == Period.INQUIRY:
            due = _stretched(due, later[: later.index(end)] if end else later, self.today)
        stretched = due != plain
        if case.rule_set.roll_forward and not self.calendar.is_working(due):
            due = self.calendar.add_working_days(due, 1)
        status = self._status(case, due, end.on if end else None, warning=(due - start).days // 10)
        if period == Period.INQUIRY and case.suspended and not end and status != "late":
            status = "paused"
        if period == Period.APPEAL and not end:  # the appellant's time, so the office cannot be late
            status = "over" if status == "late" else "running"
        counted = unit == Unit.WORKING_DAYS or case.rule_set.roll_forward
        yield Deadline(
            *(case, period.value, first.pk if first else 0, period.label, due, status, start),
            rule=f"{length} {Unit(unit).label}",
            stretched=stretched,
            met_on=end.on if end else None,
            provisional=counted and not self.calendar.is_known(start + DAY, due),
            guessed=bool(first and first.undated),
        )

    def _statutory(self, case: Case) -> Iterator[Deadline]:
        steps = list(case.steps.all())
        lead = Period.MEDIA_ACCEPTANCE if case.origin == Origin.MEDIA else Period.ACCEPTANCE
        yield from self._period(case, lead, None, steps, _TRIAGE)
        entered = any(m.sanction == Sanction.DATABASE for party in case.parties.all() for m in party.measures.all())
        for place, step in enumerate(steps):
            if step.act in _CLOCKS and (step.act != Act.DECIDE or entered):
                period, ends = _CLOCKS[Act(step.act)]
                yield from self._period(case, period, step, steps[place + 1 :], ends)

    def _measures(self, case: Case) -> Iterator[Deadline]:
        """A ban must be lifted on time too. One that is merely proposed is not yet running."""
        if not any(step.act in _OUTCOMES for step in case.steps.all()):
            return
        for party in case.parties.all():
            for measure in party.measures.all():
                if measure.ends_on and measure.ends_on >= self.today:
                    title = f"{_('A measure ends')}: {party.name} {measure.get_sanction_display()}"
                    status = self._status(case, measure.ends_on, None, MEASURE_WARNING_DAYS)
                    yield Deadline(case, "measure", measure.pk, title, measure.ends_on, status)

    def of_case(self, case: Case) -> list[Deadline]:
        """Open ones first, each group by its day."""
        found = [*self._statutory(case), *self._measures(case)]
        for target in case.targets.all():
            status = self._status(case, target.due_on, target.met_on)
            found.append(Deadline(case, "target", target.pk, target.title, target.due_on, status, met_on=target.met_on))
        return sorted(found, key=lambda deadline: (not deadline.is_open, deadline.due))

    def open_in(self, cases: CaseQuerySet) -> list[Deadline]:
        """A finished case can still have a superior's deadline, or a measure that ends."""
        ending = Measure.objects.filter(ends_on__gte=self.today).values("party__case")
        asked = Target.objects.filter(met_on=None).values("case")
        live = cases.unfinished() | cases.filter(pk__in=ending) | cases.filter(pk__in=asked)
        found = (deadline for case in live.in_full() for deadline in self.of_case(case) if deadline.is_open)
        return sorted(found, key=lambda deadline: (deadline.due, deadline.case.pk))


def pressing(user: User) -> list[Deadline]:
    """What is near or late in the user's own cases."""
    return [each for each in Clock().open_in(Case.objects.visible_to(user)) if each.status in PRESSING]
