"""Names for the codes in an event's card, and words for its risk and decisions."""

from typing import Any

from django import template
from django.utils.translation import gettext_lazy as _

from monitoring.events import wording
from monitoring.events.choices import PersonRole, Stage
from monitoring.institutions.models import institution_url

register = template.Library()
for _function in (wording.risk_reason, wording.suggested_response, wording.what_was_decided, institution_url):
    register.filter(_function)

_SLOTS = {"when": _("When"), "where": _("Where"), "who": _("Who"), "what": _("What"), "why": _("Why"), "how": _("How")}


@register.filter
def stage_name(code: str) -> str:
    return str(Stage(code).label)


@register.filter
def role_name(code: str) -> str:
    return str(wording.ROLES[code])


@register.filter
def with_a_part(parties: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [party for party in parties if party["role"] != PersonRole.MENTIONED]


@register.filter
def merely_mentioned(parties: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [party for party in parties if party["role"] == PersonRole.MENTIONED]


@register.filter
def slot_name(code: str) -> str:
    return str(_SLOTS[code])
