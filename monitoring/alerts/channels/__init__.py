"""The kinds of channel. To add one, put a module here that defines `KIND`; its file name is the kind's code."""

import pkgutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any

from monitoring.alerts.messages import Message
from monitoring.alerts.models import Channel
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
    names = [module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_")]
    return {name: import_module(f"{__name__}.{name}").KIND for name in names}
