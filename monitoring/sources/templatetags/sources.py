from datetime import datetime
from typing import Any

from django import template

from monitoring.imports.models import Import
from monitoring.sources.models import Health, Source

register = template.Library()


def last_push() -> datetime | None:
    return Import.objects.filter(via=Import.Via.API).order_by("-pk").values_list("created_at", flat=True).first()


@register.inclusion_tag("sources/coverage.html")
def coverage() -> dict[str, Any]:
    """What the portal is listening to, so that silence is not taken for safety. Those in trouble come first."""
    sources = Source.objects.filter(enabled=True).order_by("name")
    return {"sources": sorted(sources, key=lambda source: source.health == Health.WORKING), "last_push": last_push()}
