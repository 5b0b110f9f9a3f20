"""The one place for outgoing HTTP.

Addresses come from users and from other people's servers, so each hop is resolved once, refused if it is private, and
then reached at that very address. URLs often hold keys, so no error or log line names more than the host.
"""

import logging
import os
import threading
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import urljoin, urlsplit

import requests
import urllib3
from django.conf import settings
from django.utils.translation import gettext as _
from requests.adapters import BaseAdapter, HTTPAdapter
from requests_hardened import Config, HTTPSession
from requests_hardened.ip_filter import InvalidIPAddress

from monitoring.core.errors import PortalError

logging.getLogger("urllib3").setLevel(logging.ERROR)  # its warnings quote whole URLs

CONNECT_SECONDS = 10
FETCH_SECONDS, FETCH_BYTES = 30, 10 * 1024**2
POST_SECONDS, POST_BYTES = 15, 1024**2
MAX_REDIRECTS = 5
LONGEST_WAIT_SECONDS = 6 * 3600
MAX_URL_LENGTH = 4000

_CONFIG = Config(ip_filter_enable=True, ip_filter_allow_loopback_ips=False, never_redirect=True, default_timeout=None)


class OutboundError(PortalError):
    """No reply came. `permanent` means that trying again cannot help until someone changes a setting."""

    def __init__(self, message: str, *, permanent: bool = False) -> None:
        super().__init__(message)
        self.permanent = permanent


@dataclass(frozen=True)
class Reply:
    """Any HTTP reply, whatever its status. `url` is where redirects led, and header names ignore case."""

    status: int
    headers: Mapping[str, str]
    body: bytes
    url: str

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def retry_after(self) -> float:
        """The seconds that the server asks us to wait, whether it gave a number or a date."""
        with suppress(urllib3.exceptions.InvalidHeader, ValueError, OverflowError):
            return min(urllib3.Retry().parse_retry_after(self.headers.get("Retry-After", "0")), LONGEST_WAIT_SECONDS)
        return 0

    def __repr__(self) -> str:
        return f"<Reply {self.status}, {len(self.body)} bytes>"


class _TooLarge(Exception):
    pass


class _Session(HTTPSession):
    def __init__(self) -> None:
        super().__init__(_CONFIG)
        self.trust_env = False  # a proxy would resolve the name anew, and .netrc would lend its passwords
        self.verify = os.environ.get("REQUESTS_CA_BUNDLE") or True
        self.headers["User-Agent"] = "Mozilla/5.0 (compatible; OpinionPortal/1.0)"
        self.mount("listed:", HTTPAdapter())
        self.host = ""

    def get_adapter(self, url: str) -> BaseAdapter:
        parts = urlsplit(url)
        self.host = parts.hostname or ""
        port = parts.port or (443 if parts.scheme == "https" else 80)
        listed = {self.host, f"{self.host}:{port}"} & set(settings.ALLOWED_PRIVATE_HOSTS)
        return self.adapters["listed:"] if listed else super().get_adapter(url)

    def resolve_redirects(self, *args: Any, **kwargs: Any) -> Iterator[Any]:
        """Requests reads a redirect's whole body, however large, even when told not to follow it."""
        return iter(())


def check_url(url: str) -> None:
    """Refuse what is not a web address. It sends nothing, so forms can call it."""
    try:
        parts = urlsplit(url)
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        sound = False
    if not sound or len(url) > MAX_URL_LENGTH:
        raise OutboundError(_("This is not a web address that starts with http:// or https://."), permanent=True)


def fetch(
    url: str, headers: Mapping[str, str] | None = None, *, seconds: float = FETCH_SECONDS, limit: int = FETCH_BYTES
) -> Reply:
    """GET, within `seconds` in all and `limit` bytes after decompression."""
    return _request(url, None, dict(headers or {}), seconds, limit)


def post(url: str, body: bytes, headers: Mapping[str, str] | None = None, *, seconds: float = POST_SECONDS) -> Reply:
    """POST to this address and no other: a redirect is returned, not followed."""
    return _request(url, body, dict(headers or {}), seconds, POST_BYTES)


def _request(url: str, body: bytes | None, headers: dict[str, str], seconds: float, limit: int) -> Reply:
    """Works in a thread, since no socket time-out covers name look-ups or a server that sends a byte at a time."""
    check_url(url)
    outcome: Future[Reply] = Future()
    session, deadline = _Session(), time.monotonic() + seconds

    def work() -> None:
        try:
            with session:
                outcome.set_result(_follow(session, url, body, headers, deadline, limit))
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    try:
        return outcome.result(seconds)
    except (OSError, ValueError, urllib3.exceptions.HTTPError, _TooLarge) as error:
        refusal = _explain(error, session.host, limit)
    raise refusal  # outside the handler, so that no traceback shows the original and its URL


def _follow(
    session: _Session, url: str, body: bytes | None, headers: dict[str, str], deadline: float, limit: int
) -> Reply:
    for _hop in range(MAX_REDIRECTS + 1):
        left = max(deadline - time.monotonic(), 0.001)
        method, timeout = "GET" if body is None else "POST", (min(CONNECT_SECONDS, left), left)
        with session.request(method, url, data=body, headers=headers, timeout=timeout, stream=True) as response:
            target = session.get_redirect_target(response) if body is None else None
            if not target:
                return Reply(response.status_code, response.headers, _read(response, deadline, limit), url)
        target = urljoin(url, target)
        if session.should_strip_auth(url, target):
            headers = {name: value for name, value in headers.items() if name.lower() != "authorization"}
        url = target
    raise requests.TooManyRedirects


def _read(response: requests.Response, deadline: float, limit: int) -> bytes:
    body = bytearray()
    while piece := response.raw.read1(65536, decode_content=True):
        body += piece
        if len(body) > limit:
            raise _TooLarge
        if time.monotonic() > deadline:
            raise TimeoutError
    return bytes(body)


def _explain(error: Exception, host: str, limit: int) -> OutboundError:
    permanent = isinstance(error, InvalidIPAddress | ValueError)
    if isinstance(error, InvalidIPAddress):
        message = _("%(host)s is a private address. To use it, the operator lists it in PORTAL_ALLOWED_PRIVATE_HOSTS.")
    elif isinstance(error, _TooLarge):
        message = _("The reply from %(host)s is larger than %(megabytes).3g MB.")
    elif isinstance(error, TimeoutError | requests.Timeout | urllib3.exceptions.TimeoutError):
        message = _("%(host)s did not answer in time.")
    elif isinstance(error, requests.TooManyRedirects):
        message = _("%(host)s redirects too many times.")
    elif isinstance(error, requests.exceptions.SSLError):
        message = _("No secure connection to %(host)s: its certificate may be wrong or out of date.")
    elif isinstance(error, ValueError):
        message = _("The address, or one that it redirects to, is not a valid web address.")
    elif isinstance(error, urllib3.exceptions.HTTPError):
        message = _("The reply from %(host)s was cut short or damaged.")
    else:
        message = _("Could not connect to %(host)s.")
    return OutboundError(message % {"host": host, "megabytes": limit / 1024**2}, permanent=permanent)
