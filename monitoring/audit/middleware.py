"""Gives every signed-in request an entry, so that no app has to remember to."""

from collections.abc import Callable
from urllib.parse import unquote_plus

from django.http import HttpRequest
from django.http.response import HttpResponseBase

from monitoring.accounts.models import User
from monitoring.audit import log, spool
from monitoring.audit.models import Action, Entry
from monitoring.core.errors import PortalError

_SHOWS_NOTHING = {"healthz", "home", "set_language", "jobs:status", "api:schema", "api:analyze-list"}
_LONGEST = 1000


def _action(request: HttpRequest, response: HttpResponseBase, visit: log.Visit) -> Action:
    if visit.refused or response.status_code >= 400:
        return Action.REFUSED
    if response.get("Content-Disposition", "").startswith("attachment"):
        return Action.EXPORT
    return Action.VIEW if request.method in ("GET", "HEAD", "OPTIONS") else Action.CHANGE


def _clean(text: str) -> str:
    return text[:_LONGEST].replace("\0", "")


class AuditMiddleware:
    """A URL's `case` argument makes the entry that case's own. What was typed into a form is never recorded."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        visit = log.Visit(_clean(request.path), request.META.get("REMOTE_ADDR", ""))
        token = log.visit.set(visit)
        try:
            response = self.get_response(request)
        finally:
            log.visit.reset(token)
        match = request.resolver_match
        if not match or match.view_name in _SHOWS_NOTHING or response.status_code == 429:
            return response
        action = _action(request, response, visit)
        if (not visit.recorded or action == Action.REFUSED) and isinstance(request.user, User):
            entry = Entry(user=request.user, action=action, what=match.view_name, path=visit.path)
            entry.address = visit.address
            if "case" in match.kwargs:
                entry.case = min(int(match.kwargs["case"]), 2**62)
            elif not match.view_name.startswith(("cases:", "api:cases")):  # a search of cases would give a name away
                entry.detail = _clean(unquote_plus(request.get_full_path().partition("?")[2]))
            spool.save_soon([entry])
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> None:
        if isinstance(error, PortalError):
            log.note_refusal()
