from typing import Any

from django.conf import settings

from monitoring.core.models import Preference


def get(key: str, default: Any = None) -> Any:
    return next(iter(Preference.objects.filter(key=key).values_list("value", flat=True)), default)


def put(key: str, value: Any) -> None:
    Preference.objects.update_or_create(key=key, defaults={"value": value})


def absolute_url(path: str) -> str:
    """A link for use outside the portal: under PORTAL_URL, or else the address last served."""
    return f"{settings.PORTAL_URL or get('address', 'http://127.0.0.1:8000')}{path}"
