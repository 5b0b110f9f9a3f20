"""Short ways to get recent posts into the portal, and alerts out of it."""

from datetime import timedelta

from django.utils import timezone

from monitoring.alerts import outbox, routing, services
from monitoring.alerts.models import Channel, Rule
from monitoring.core import preferences
from tests.servers import Answer

ACCEPTED = Answer({"errcode": 0, "code": 0})


def dated(records, days_ago=0):
    day = timezone.localdate() - timedelta(days=days_ago)
    return [{**record, "published_at": str(day)} for record in records]


def channel_to(web, *answers, kind="webhook", path="/hook", **fields):
    address = web.script(path, *(answers or [ACCEPTED]))
    return Channel.objects.create(
        kind=kind, name=path[1:], address=address, **{"language": "en", "secret": "s"} | fields
    )


def use_mail_server(server, **more):
    login = {"security": "none", "username": "", "password": "", "sender": "portal@example.edu"}
    preferences.put(routing.MAIL_SERVER, {"host": "127.0.0.1", "port": server.port} | login | more)


def alert(key="one", **fields):
    return services.raise_alert(
        **{"key": key, "rule": Rule.SOURCE, "summary": f"about {key}", "link": "/jobs/"} | fields
    )


def send_due():
    """Do the worker's part, in this thread."""
    for pk in outbox.waiting_channels():
        while outbox.send_next(pk):
            pass
