"""Writes the audit log. Every page and API call is recorded by the middleware; call `record` to say more."""

from contextvars import ContextVar
from dataclasses import dataclass

from django.utils import translation
from django.utils.functional import Promise

from monitoring.accounts.models import User
from monitoring.audit import spool
from monitoring.audit.models import Action, Entry

__all__ = ["Action", "record"]


@dataclass
class Visit:
    """The request that is being served."""

    path: str = ""
    address: str = ""
    recorded: bool = False
    refused: bool = False


visit: ContextVar[Visit | None] = ContextVar("visit", default=None)


def record(
    user: User | None, action: str, what: str | Promise, detail: object = "", *, case: int | None = None
) -> None:
    """Add an entry, in place of the plain one that the request would get.

    `what` is a fixed phrase. Mark it with `gettext_lazy` or `gettext_noop`, and each reader sees it in their language.
    Admins read `detail`, unless `case` is given: then only that case's members do.

    A change is recorded in the caller's transaction, so that neither stands without the other. Anything else never
    waits for the database.
    """
    with translation.override(None):
        phrase = str(what)
    now = visit.get() or Visit()
    now.recorded = True
    entry = Entry(user=user, action=action, what=phrase, path=now.path, address=now.address, case=case)
    entry.detail = str(detail).replace("\0", "")
    if action == Action.CHANGE:
        entry.save()
    else:
        spool.save_soon(entry)
