"""A DingTalk (钉钉) group robot. One message over its rate shuts it for ten minutes."""

import time
from urllib.parse import urlencode, urlsplit

from django.utils.translation import gettext_lazy as _

from monitoring.alerts.channels import Kind
from monitoring.alerts.channels._http import Fault, post_to_robot, signature
from monitoring.alerts.messages import Message
from monitoring.alerts.models import Channel

TEXT_BYTES = 9000  # the body may have 20,000, and JSON at worst doubles the text
FAULTS = {
    **dict.fromkeys((-1, 410100, 130101, 90030), Fault.BUSY),
    **dict.fromkeys((300001, 300005, 400101, 400102), Fault.ADDRESS),
    **dict.fromkeys((460101, 430101, 430102, 430103, 430104), Fault.CONTENT),
    310000: Fault.SECURITY,
}


def _signed(address: str, secret: str) -> str:
    parts, timestamp = urlsplit(address), int(time.time() * 1000)
    proof = urlencode({"timestamp": timestamp, "sign": signature(secret, f"{timestamp}\n{secret}")})
    return parts._replace(query="&".join(filter(None, (parts.query, proof)))).geturl()


def send(channel: Channel, message: Message) -> None:
    body = {"msgtype": "text", "text": {"content": message.text(TEXT_BYTES)}, "at": {"isAtAll": False}}
    url = _signed(channel.address, channel.secret) if channel.secret else channel.address
    post_to_robot(url, body, "errcode", FAULTS, busy_wait=600)


KIND = Kind(
    _("DingTalk robot"),
    send,
    [(20, 60)],
    _("Add a custom robot in the group's settings, and copy its webhook address."),
    _("If the robot's security setting is signing (加签), the secret that starts with SEC."),
)
