"""What other apps' pages show of cases."""

from typing import Any

from django import template

from monitoring.cases import clearances, deadlines
from monitoring.cases.models import Case, CaseQuerySet
from monitoring.events.models import Event

register = template.Library()


@register.simple_tag(takes_context=True)
def clearance_of(context: Any, event: Event) -> clearances.Clearance | None:
    """Clearances are read once for a whole page, however many events it lists."""
    request = context["request"]
    if not hasattr(request, "clearances"):
        request.clearances = clearances.standing()
    return request.clearances.get(event.survivor().pk)


@register.simple_tag(takes_context=True)
def own_cases(context: Any, event: Event) -> CaseQuerySet:
    return Case.objects.visible_to(context["user"]).of_event(event)


@register.simple_tag(takes_context=True)
def pressing_deadlines(context: Any) -> list[deadlines.Deadline]:
    return deadlines.pressing(context["user"])
