"""What the office has chosen for its reports."""

from dataclasses import asdict, dataclass, replace

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _

from monitoring.core import preferences
from monitoring.watchlists.models import Sort, Watched

KEY = "reports"


@dataclass(frozen=True)
class Options:
    """`daily_since` and `weekly_since` are the ordinal days on which each was turned on, or 0 while it is off."""

    issuer: str = ""
    recipients: str = ""
    author: str = ""
    daily_since: int = 0
    weekly_since: int = 0
    at: str = "08:30"
    language: str = settings.LANGUAGE_CODE


def current() -> Options:
    return Options(**preferences.get(KEY, {}))


def save(*, daily: bool, weekly: bool, **chosen: str) -> None:
    before, today = current(), timezone.localdate().toordinal()
    after = replace(
        before,
        daily_since=daily * (before.daily_since or today),
        weekly_since=weekly * (before.weekly_since or today),
    )
    preferences.put(KEY, asdict(after) | chosen)


def default_issuer() -> str:
    own = Watched.objects.filter(sort=Sort.INSTITUTION).order_by("pk").first()
    return (_("%(institution)s Research Integrity Office") % {"institution": own.name if own else ""}).strip()
