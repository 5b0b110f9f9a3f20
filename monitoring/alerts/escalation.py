"""A red alert is sent again, and to more places, until someone acknowledges it."""

from django.db import transaction
from django.utils import timezone

from monitoring.alerts import routing, timing
from monitoring.alerts.models import Alert, Channel, Delivery
from monitoring.watchlists.models import Hit


@transaction.atomic
def _remind(alert: Alert) -> None:
    due = Alert.objects.filter(pk=alert.pk, escalate_at=alert.escalate_at)
    alert.escalations += 1
    if not due.update(
        escalations=alert.escalations, escalate_at=timing.next_reminder(alert.escalations, timezone.now())
    ):
        return
    alert.receipts.update(read=False)
    earlier = dict(alert.deliveries.order_by("pk").values_list("channel", "state"))
    watched = alert.event is not None and Hit.objects.filter(event=alert.event.survivor()).exists()

    def needs_reminder(channel: Channel) -> bool:
        """Not one whose last message has yet to get through."""
        if channel.pk in earlier:
            return earlier[channel.pk] == Delivery.State.SENT
        return routing.wants(channel, alert, watched=watched)

    routing.queue(alert, filter(needs_reminder, routing.channels_of(alert)))


def escalate() -> None:
    for alert in Alert.objects.filter(escalate_at__lte=timezone.now()):
        _remind(alert)
