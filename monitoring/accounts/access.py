"""Every view names the roles that may open it. One that names none opens for nobody."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.utils.cache import patch_cache_control
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme

from monitoring.accounts.models import Role, User
from monitoring.core.errors import PortalError

View = Callable[..., Any]

ADMINS = frozenset({Role.ADMIN})
MANAGERS = ADMINS | {Role.MANAGER}
EVERYONE = MANAGERS | {Role.ANNOTATOR}


class Request(HttpRequest):
    """A request that has passed `RoleMiddleware`, for type checking."""

    user: User


def _marked(view: View, roles: frozenset[Role] | None) -> View:
    @wraps(view)
    def marked(*args: Any, **kwargs: Any) -> Any:
        return view(*args, **kwargs)

    marked.roles = roles  # type: ignore[attr-defined]
    return marked


def allow(roles: frozenset[Role]) -> Callable[[View], View]:
    return lambda view: _marked(view, roles)


def public(view: View) -> View:
    """Needs no session: the view is harmless, or checks its callers itself."""
    return _marked(view, None)


def may_open(user: User, view: View) -> bool:
    roles = getattr(view, "roles", ())
    return roles is None or user.role in roles


def back(request: HttpRequest) -> HttpResponse:
    """Return to the page that sent this form."""
    page = request.headers.get("Referer", "")
    return redirect(page if url_has_allowed_host_and_scheme(page, request.get_host()) else "home")


class RoleMiddleware(MiddlewareMixin):
    def process_view(self, request: HttpRequest, view: View, args: Any, kwargs: Any) -> HttpResponse | None:
        if getattr(view, "roles", ()) is None:
            return None
        if not isinstance(request.user, User):
            return redirect_to_login(request.get_full_path())
        if not may_open(request.user, view):
            raise PermissionDenied
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        """A service's refusal of a form becomes a message on the page that sent it."""
        if isinstance(error, PortalError) and request.method == "POST":
            messages.error(request, str(error))
            return back(request)
        return None

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        patch_cache_control(response, private=True, no_store=True)  # office PCs are shared
        return response
