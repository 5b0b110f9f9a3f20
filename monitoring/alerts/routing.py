"""Who gets an alert, and through which channels."""

from collections.abc import Iterable

from django.db.models import Q
from django.utils import timezone

from monitoring.accounts.models import User, officers
from monitoring.alerts import timing
from monitoring.alerts.models import Alert, Channel, Delivery
from monitoring.core import preferences

MAIL_SERVER = "mail_server"


def own_channel(user: User) -> Channel:
    return Channel.objects.get_or_create(user=user, defaults={"kind": "email"})[0]


def channels_of(alert: Alert) -> list[Channel]:
    """The mailboxes of those who have it in their inbox and, unless it is private, the shared channels."""
    reachable = Q(pk=None) if alert.private else Q(user=None)
    if preferences.get(MAIL_SERVER):
        people = officers().filter(pk__in=alert.receipts.values("user")).exclude(email="")
        for user in people.exclude(pk__in=Channel.objects.exclude(user=None).values("user")):
            own_channel(user)
        reachable |= Q(user__in=people)
    return list(Channel.objects.filter(reachable, active=True).select_related("user"))


def wants(channel: Channel, alert: Alert, *, watched: bool) -> bool:
    if (channel.pace == Channel.Pace.ESCALATIONS and not alert.escalations) or set(alert.rules) <= set(channel.muted):
        return False
    return alert.event_id is None or watched or alert.level >= channel.others


def queue(alert: Alert, channels: Iterable[Channel]) -> None:
    now = timezone.now()
    rows = [
        Delivery(
            alert=alert,
            channel=channel,
            recipient=str(channel),
            reminder=alert.escalations,
            due_at=timing.due_at(channel, alert.level, now),
        )
        for channel in channels
    ]
    Delivery.objects.bulk_create(rows, ignore_conflicts=True)
