"""The side menu. An entry shows for exactly the roles that its view allows."""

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
]

# Pages that are seldom needed share one line of the menu, and show each other as tabs, so that the menu fits a laptop.
ADMINISTER = [
    ("accounts:users", _("Users")),
    ("upkeep:backups", _("Backups")),
    ("events:weights", _("Risk weights")),
    ("retention:index", _("Retention")),
    ("audit:index", _("Audit log")),
    ("jobs:list", _("Jobs")),
]
ACCOUNT = [("accounts:password", _("Change password")), ("accounts:tokens", _("API tokens"))]

Links = list[tuple[str, Any]]


def _allowed(user: User, entries: Links) -> Links:
    links = [(reverse(name), label) for name, label in entries]
    return [(url, label) for url, label in links if may_open(user, resolve(url).func)]


def first_page(user: User) -> str:
    return reverse("dashboard:index" if user.is_manager else "annotation:queue")


def menu(request: HttpRequest) -> dict[str, Any]:
    user = getattr(request, "user", None)
    if not isinstance(user, User):
        return {}
    sections = [(heading, links) for heading, entries in MENU if (links := _allowed(user, entries))]
    administer, account = _allowed(user, ADMINISTER), _allowed(user, ACCOUNT)
    groups = [administer, account, *(links for _heading, links in sections)]
    above = [url for links in groups for url, _label in links if request.path.startswith(url)]
    current = max(above, key=len, default="")

    def line(label: Any, links: Links) -> dict[str, Any]:
        """One line of the menu for several pages."""
        return {"label": label, "url": links[0][0], "tabs": links if current in dict(links) else []}

    lines = [line(f"{user.username} · {user.get_role_display()}", account)]
    if administer:
        lines.insert(0, line(_("Administer") if len(administer) > 1 else administer[0][1], administer))
    return {"menu": sections, "menu_current": current, "menu_foot": lines}
