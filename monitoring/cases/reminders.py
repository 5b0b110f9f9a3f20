"""Deadline alerts. They go to a case's members alone, once each: when near, on the day, and when late."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from monitoring.alerts import services as alerts
from monitoring.alerts.models import Alert, Rule
from monitoring.cases.choices import Period
from monitoring.cases.deadlines import PRESSING, Clock, Deadline
from monitoring.cases.models import Case
from monitoring.events.choices import Level

_LEVELS = {"near": Level.YELLOW, "today": Level.ORANGE, "late": Level.RED}


def _key(deadline: Deadline) -> str:
    return f"deadline:{deadline.case.pk}:{deadline.code}:{deadline.source}:{deadline.due}:{deadline.status}"


def _summary(deadline: Deadline) -> str:
    """It is mailed, so it holds nothing that was typed into the case."""
    others = {"target": _("A deadline set for the case"), "measure": _("A measure ends")}
    what = others.get(deadline.code) or Period(deadline.code).label
    return f"{deadline.status_label}: {what} ({deadline.due})"


def _is_news(deadline: Deadline) -> bool:
    """A ledger's old cases would flood the inbox. The due list shows them."""
    case = deadline.case
    archived = case.ledger_key is not None and deadline.due < timezone.localdate(case.created_at)
    return deadline.status in PRESSING and not archived and not deadline.guessed


def remind(case: Case, clock: Clock) -> None:
    """Call it with the case locked, so that nobody is told after being recused. Reminders of what is met stop."""
    current = {_key(deadline): deadline for deadline in clock.of_case(case) if _is_news(deadline)}
    alerts.acknowledge(Alert.objects.filter(topic=case.topic, rule=Rule.DEADLINE).exclude(key__in=current), None)
    for key, deadline in current.items():
        alerts.raise_alert(
            key=key,
            rule=Rule.DEADLINE,
            summary=lambda deadline=deadline: _summary(deadline),  # type: ignore[misc]
            detail=case.reference,
            link=case.get_absolute_url(),
            level=_LEVELS[deadline.status],
            recipients=case.members.all(),
            topic=case.topic,
        )


def remind_all(clock: Clock | None = None) -> None:
    clock = clock or Clock()
    wanted = {_key(each): each.case.pk for each in clock.open_in(Case.objects.all()) if _is_news(each)}
    told = Alert.objects.filter(key__in=wanted)
    moved = Alert.objects.unacknowledged().filter(rule=Rule.DEADLINE).exclude(key__in=wanted)  # by a changed rule
    if moved.exists():
        alerts.acknowledge(moved, None)
    for pk in {wanted[key] for key in wanted.keys() - set(told.values_list("key", flat=True))}:
        with transaction.atomic():
            list(Case.objects.select_for_update().filter(pk=pk).values_list("pk"))
            remind(Case.objects.in_full().get(pk=pk), clock)
