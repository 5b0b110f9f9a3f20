"""Signed JSON for the office's own systems. docs/alerts.md gives the format."""

import hmac
import time
from typing import Any

import orjson
from django.utils.translation import gettext_lazy as _

from monitoring.alerts.channels import Kind
from monitoring.alerts.channels._http import check_status, post
from monitoring.alerts.messages import Entry, Message
from monitoring.alerts.models import Channel
from monitoring.core.times import BEIJING
from monitoring.events.choices import Level

TEXT_BYTES = 9000


def _as_json(entry: Entry) -> dict[str, Any]:
    alert = entry.alert
    return {
        "id": alert.pk,
        "rules": alert.rules,
        "level": Level(alert.level).name.lower(),
        "event": alert.event_id and str(alert.event_id),
        "unverified": alert.unverified,
        "reminder": entry.reminder,
        "summary": entry.summary,
        "title": entry.detail or None,
        "url": entry.url,
        "raised_at": alert.created_at.astimezone(BEIJING).isoformat(timespec="seconds"),
    }


def send(channel: Channel, message: Message) -> None:
    alerts = [_as_json(entry) for entry in message.entries]
    body = orjson.dumps({"id": message.id, "test": not alerts, "text": message.text(TEXT_BYTES), "alerts": alerts})
    timestamp = str(int(time.time()))
    signed = hmac.digest(channel.secret.encode(), f"{timestamp}.".encode() + body, "sha256").hex()
    headers = {"X-Portal-Timestamp": timestamp, "X-Portal-Signature": f"sha256={signed}"}
    check_status(post(channel.address, body, headers))


KIND = Kind(
    _("Signed webhook"),
    send,
    [(60, 60)],
    _("The portal posts JSON to this address."),
    _("A long random phrase that the receiver knows too. Each message is signed with it."),
    needs_secret=True,
)
