"""The kinds of channel. To add one, put a module here that defines `KIND`; its file name is the kind's code."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from monitoring.alerts.messages import Message
from monitoring.alerts.models import Channel
from monitoring.core.discovery import kinds_in
from monitoring.core.errors import PortalError


class SendError(PortalError):
    """Its text is shown and stored, so it never quotes the other side's reply, which may repeat a key."""

    def __init__(self, message: str, *, permanent: bool = False, wait: float = 0) -> None:
        super().__init__(message)
        self.permanent, self.wait = permanent, wait


@dataclass(frozen=True)
class Kind:
    label: Any
    send: Callable[[Channel, Message], None]
    """Raises `SendError`, or `OutboundError`."""
    rates: Sequence[tuple[int, float]]
    """At most so many messages in so many seconds."""
    address_help: Any
    secret_help: Any = None
    """None if it signs nothing."""
    needs_secret: bool = False
    by_mail: bool = False


@cache
def kinds() -> dict[str, Kind]:
    return kinds_in(__name__)
