"""The side menu. An entry shows for exactly the roles that its view allows."""

from collections.abc import Iterator
from typing import Any

from django.http import HttpRequest
from django.urls import resolve, reverse
from django.utils.translation import gettext_lazy as _

from monitoring.accounts.access import may_open
from monitoring.accounts.models import User

MENU = [
    (
        _("Monitor"),
        [
            ("dashboard:index", _("Dashboard")),
            ("alerts:inbox", _("Alerts")),
            ("events:list", _("Events")),
            ("cases:list", _("Cases")),
            ("reports:list", _("Reports")),
            ("institutions:list", _("Institutions")),
            ("watchlists:index", _("Watchlist")),
        ],
    ),
    (
        _("Data"),
        [
            ("posts:search", _("Posts")),
            ("imports:index", _("Import")),
            ("sources:list", _("Sources")),
        ],
    ),
    (
        _("Learning"),
        [
            ("annotation:queue", _("Labelling")),
            ("annotation:models", _("Models")),
        ],
    ),
    (
        _("Administer"),
        [
            ("accounts:users", _("Users")),
            ("events:weights", _("Risk weights")),
            ("upkeep:backups", _("Backups")),
            ("retention:index", _("Retention")),
            ("audit:index", _("Audit log")),
            ("jobs:list", _("Jobs")),
        ],
    ),
]


def _sections(user: User) -> Iterator[tuple[Any, list[tuple[str, Any]]]]:
    for heading, entries in MENU:
        links = [(reverse(name), label) for name, label in entries]
        if allowed := [(url, label) for url, label in links if may_open(user, resolve(url).func)]:
            yield heading, allowed


def first_page(user: User) -> str:
    if not user.is_manager:
        return reverse("annotation:queue")
    _heading, links = next(_sections(user))
    return links[0][0]


def menu(request: HttpRequest) -> dict[str, Any]:
    user = getattr(request, "user", None)
    if not isinstance(user, User):
        return {}
    sections = list(_sections(user))
    above = [url for _heading, links in sections for url, _label in links if request.path.startswith(url)]
    return {"menu": sections, "menu_current": max(above, key=len, default="")}
