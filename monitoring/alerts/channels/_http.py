"""What the channels that post JSON share."""

import base64
import hmac
from collections.abc import Mapping
from enum import Enum
from typing import Any

import orjson
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from monitoring import outbound
from monitoring.alerts.channels import SendError

LONGEST_WAIT = 3600


class Fault(Enum):
    """What a robot's code means, and whether it lasts until someone changes a setting."""

    BUSY = gettext_lazy("The robot is busy, or has had too many messages."), False
    UNKNOWN = gettext_lazy("The robot refused the message."), False
    ADDRESS = gettext_lazy("The robot's address is wrong, or the robot was removed or turned off."), True
    SECURITY = gettext_lazy("The robot's security setting refused it: check the secret, keyword and IP list."), True
    CONTENT = gettext_lazy("The robot refused this message's size or content."), True


def signature(key: str, message: str) -> str:
    return base64.b64encode(hmac.digest(key.encode(), message.encode(), "sha256")).decode()


def post(url: str, body: bytes, headers: Mapping[str, str] | None = None) -> outbound.Reply:
    return outbound.post(url, body, {"Content-Type": "application/json; charset=utf-8", **(headers or {})})


def check_status(reply: outbound.Reply) -> None:
    if not reply.ok:
        raise SendError(
            _("The receiver answered with HTTP status %(status)d.") % {"status": reply.status},
            permanent=reply.status < 500 and reply.status not in (408, 425, 429),
            wait=min(reply.retry_after, LONGEST_WAIT),
        )


def post_to_robot(url: str, body: dict[str, Any], field: str, faults: Mapping[int, Fault], busy_wait: float) -> None:
    """Robots refuse with HTTP 200, so only a 0 in the reply's `field` means that the message arrived."""
    reply = post(url, orjson.dumps(body))
    try:
        code = int(orjson.loads(reply.body)[field])
    except (ValueError, LookupError, TypeError):
        check_status(reply)
        raise SendError(_("The reply is not a robot's. Check the address.")) from None
    if code:
        fault = faults.get(code, Fault.UNKNOWN)
        words, permanent = fault.value
        explained = _("%(fault)s (code %(code)d)") % {"fault": words, "code": code}
        raise SendError(explained, permanent=permanent, wait=busy_wait if fault is Fault.BUSY and code > 0 else 0)
    check_status(reply)
