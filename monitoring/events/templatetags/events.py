"""Names for the codes in an event's card."""

from django import template
from django.utils.translation import gettext_lazy as _

from monitoring.events.choices import PersonRole, Stage

register = template.Library()

_SLOTS = {"when": _("When"), "where": _("Where"), "who": _("Who"), "what": _("What"), "why": _("Why"), "how": _("How")}


@register.filter
def stage_name(code: str) -> str:
    return str(Stage(code).label)


@register.filter
def role_name(code: str) -> str:
    return str(PersonRole(code).label)


@register.filter
def slot_name(code: str) -> str:
    return str(_SLOTS[code])
