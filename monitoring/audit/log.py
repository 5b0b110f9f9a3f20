"""Writes the audit log. Every page and API call is recorded by the middleware; call `record` to say more."""

from collections.abc import Iterable
from contextvars import ContextVar
from dataclasses import dataclass

from django.utils import translation
from django.utils.functional import Promise

from monitoring.accounts.models import User
from monitoring.audit import spool
from monitoring.audit.models import Action, Entry

__all__ = ["Action", "note_refusal", "record", "record_each"]


@dataclass
class Visit:
    """The request that is being served."""

    path: str = ""
    address: str = ""
    recorded: bool = False
    refused: bool = False


visit: ContextVar[Visit | None] = ContextVar("visit", default=None)


def _entry(user: User | None, action: str, what: str | Promise, detail: object, case: int | None) -> Entry:
    with translation.override(None):
        phrase = str(what)
    now, said = visit.get() or Visit(), str(detail).replace("\0", "")
    now.recorded = True
    return Entry(user=user, action=action, what=phrase, detail=said, path=now.path, address=now.address, case=case)


def record(
    user: User | None, action: str, what: str | Promise, detail: object = "", *, case: int | None = None
) -> None:
    """Add an entry, in place of the plain one that the request would get.

    `what` is a fixed phrase. Mark it with `gettext_lazy` or `gettext_noop`, and each reader sees it in their language.
    Admins read `detail`, unless `case` is given: then only that case's members do.

    A change is recorded in the caller's transaction, so that neither stands without the other. Anything else never
    waits for the database.
    """
    entry = _entry(user, action, what, detail, case)
    if action == Action.CHANGE:
        entry.save()
    else:
        spool.save_soon([entry])


def record_each(user: User, action: str, what: str, cases: Iterable[int]) -> None:
    """One reading or export of many cases, in the log of each."""
    spool.save_soon([_entry(user, action, what, "", case) for case in cases])


def note_refusal() -> None:
    """The request is answered with a page, but what it asked for was not done."""
    if now := visit.get():
        now.refused = True
