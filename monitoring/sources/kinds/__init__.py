"""The kinds of source. To add one, put a module here that defines `KIND`; its file name is the kind's code."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any

from django.utils.translation import gettext_lazy as _

from monitoring.core.discovery import kinds_in

if TYPE_CHECKING:
    from monitoring.sources.models import Source


@dataclass(frozen=True)
class Kind:
    """`check` judges an address for the form, and `collect` brings in what is new. Both refuse with `PortalError`."""

    label: Any
    about: Any
    check: Callable[[str], None]
    collect: Callable[["Source"], None]
    defaults: Mapping[str, Any] = field(default_factory=dict)
    """A new source's fields, where the model's defaults do not suit."""
    address_label: Any = field(default_factory=lambda: _("Web address"))
    filters_links: bool = False
    is_local: bool = False
    """Then its address holds no key, and a failure needs no backing off."""


@cache
def kinds() -> dict[str, Kind]:
    return kinds_in(__name__)
