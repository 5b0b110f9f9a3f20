"""Turns alerts into the words of a message. Each channel then gives them its own form."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from uuid import uuid4

from django.urls import reverse
from django.utils.translation import gettext as _

from monitoring.alerts.models import Alert, Channel, Delivery, Rule
from monitoring.core.preferences import absolute_url
from monitoring.events.choices import Level

LONGEST_LINE = 200

_LINK = re.compile(r"(?:[a-z][a-z0-9+.-]{1,20}://|www\.)[!-~]*", re.IGNORECASE)
_MARKUP = {ord(mark): ord(mark) + 0xFEE0 for mark in "<>@&[]*~`#"}  # to their full-width twins


def inert(text: str) -> str:
    """One short line that cannot mention anyone, hold markup or a link, or pass for the portal's own lines."""
    line = " ".join(text[: LONGEST_LINE * 4].split())
    line = "".join(character for character in line if not unicodedata.category(character).startswith("C"))
    line = _LINK.sub("…", line).translate(_MARKUP)
    return line if len(line) <= LONGEST_LINE else line[: LONGEST_LINE - 1] + "…"


def _level_mark(level: int) -> str:
    return _("%(colour)s alert") % {"colour": Level(level).label}


@dataclass(frozen=True)
class Entry:
    alert: Alert
    reminder: int
    summary: str
    detail: str
    url: str

    @property
    def headline(self) -> str:
        marks = [_level_mark(self.alert.level)] if self.alert.rule != Rule.CLEARANCE else []
        marks += [_("Unverified")] * self.alert.unverified + [_("Still not acknowledged")] * bool(self.reminder)
        return "".join(f"【{mark}】" for mark in marks) + self.summary

    @property
    def text(self) -> str:
        return "\n".join(filter(None, (self.headline, self.detail, self.url)))


@dataclass(frozen=True)
class Message:
    """One alert, a digest of several, or with none a test. `id` is the same when the same message is sent again."""

    entries: Sequence[Entry] = ()
    id: str = field(default_factory=lambda: uuid4().hex)

    @property
    def subject(self) -> str:
        if len(self.entries) == 1:
            return self.entries[0].headline
        if not self.entries:
            return _("Test message: alerts will arrive here")
        red = f"【{_level_mark(Level.RED)}】" * any(entry.alert.level == Level.RED for entry in self.entries)
        return red + _("%(count)d alerts") % {"count": len(self.entries)}

    def text(self, limit: int) -> str:
        """Within `limit` bytes of UTF-8. A digest lists the alerts that fit, and links to the rest."""
        name, inbox = _("Opinion Portal"), absolute_url(reverse("alerts:inbox"))
        if len(self.entries) == 1:
            return f"{name}\n{self.entries[0].text}"
        parts = [f"{name}\n{self.subject}"]
        rest = _("%(count)d more in the portal:") + "\n"
        room = limit - len(f"{parts[0]}\n\n{rest}{inbox}".encode())
        for entry in self.entries:
            room -= len(entry.text.encode()) + 2
            if room < 0:
                break
            parts.append(entry.text)
        if left := len(self.entries) + 1 - len(parts):
            parts.append(rest % {"count": left} + inbox)
        return "\n\n".join(parts if self.entries else [*parts, inbox])


def _entry(channel: Channel, delivery: Delivery) -> Entry:
    alert = delivery.alert
    path = alert.link if alert.link and not alert.needs_acknowledging else alert.get_absolute_url()
    detail = inert(alert.detail) if channel.with_names else ""
    return Entry(alert, delivery.reminder, inert(alert.summary), detail, absolute_url(path))


def message_of(channel: Channel, deliveries: Sequence[Delivery]) -> Message:
    """In the current language. Clearances come first and then the gravest, since a digest may be cut short."""
    ordered = sorted(deliveries, key=lambda row: (row.alert.rule != Rule.CLEARANCE, -row.alert.level, row.pk))
    first = ordered[0]
    identity = f"{int(first.alert.created_at.timestamp())}-{first.pk}-{max(row.pk for row in ordered)}-{len(ordered)}"
    return Message([_entry(channel, delivery) for delivery in ordered], identity)
