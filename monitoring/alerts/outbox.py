"""Sends what is due.

A sender leases a whole channel. That keeps its messages in order and within its rate however many workers there are,
and each channel has a thread of its own, so a slow one holds up no other. A row is marked only after its message went:
a crash in between sends it again rather than never.
"""

import logging
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta

from django.db import connection, transaction
from django.db.models import F, QuerySet
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from monitoring.accounts.models import Role, User, officers
from monitoring.alerts import services, timing
from monitoring.alerts.channels import SendError, kinds
from monitoring.alerts.messages import Message, message_of
from monitoring.alerts.models import Alert, Channel, Delivery, Rule
from monitoring.core.errors import PortalError
from monitoring.events.choices import Level
from monitoring.jobs import processes

logger = logging.getLogger(__name__)

LEASE = timedelta(minutes=3)
FIRST_RETRY_SECONDS, LONGEST_RETRY_SECONDS = 5, 300
FAILURES_TO_REPORT = 7
"""In a row, which takes five minutes."""
SINGLY, LARGEST_DIGEST = 3, 500
"""More alerts than `SINGLY` waiting at once go as one digest."""


def _due() -> QuerySet[Delivery]:
    return Delivery.objects.waiting().filter(due_at__lte=timezone.now())


def _is_free(channel: Channel) -> bool:
    return not channel.lease_until or channel.lease_until < timezone.now() or processes.is_dead(channel.holder)


def _is_resting(channel: Channel) -> bool:
    return channel.rest_until is not None and channel.rest_until > timezone.now()


def _within_rate(channel: Channel) -> bool:
    now = timezone.now().timestamp()
    return all(
        sum(now - at <= span for at in channel.recent_sends) < most for most, span in kinds()[channel.kind].rates
    )


@contextmanager
def _leased(pk: int) -> Iterator[Channel | None]:
    """The channel as it is now, or None if someone else has it."""
    row, until = Channel.objects.filter(pk=pk), timezone.now() + LEASE
    seen = row.first()
    free = row.filter(lease_until=seen.lease_until) if seen and _is_free(seen) else row.none()
    if not free.update(lease_until=until, holder=processes.this_process()):
        yield None
        return
    try:
        yield row.select_related("user").first()
    finally:
        row.filter(lease_until=until).update(lease_until=None)


def _send(channel: Channel, message: Message) -> None:
    """It counts against the rate from before it starts, in case of a crash, until a full span after it ends."""
    kind, row = kinds()[channel.kind], Channel.objects.filter(pk=channel.pk)
    earlier = channel.recent_sends[-max(most for most, _span in kind.rates) :]
    row.update(recent_sends=[*earlier, timezone.now().timestamp()])
    try:
        kind.send(channel, message)
    except PortalError:
        raise
    except Exception as error:
        logger.error("Channel %d failed with %s", channel.pk, type(error).__name__)  # its text may hold the address
        raise SendError(_("Unexpected error: %(cause)r") % {"cause": type(error).__name__}) from None
    finally:
        row.update(recent_sends=[*earlier, timezone.now().timestamp()])
    row.update(failures=0, error="", rest_until=None, sent_at=timezone.now())


@transaction.atomic
def _record_failure(channel: Channel, rows: QuerySet[Delivery], error: PortalError) -> None:
    permanent, failures = getattr(error, "permanent", False), channel.failures + 1
    back_off = min(FIRST_RETRY_SECONDS * 2 ** min(channel.failures, 10), LONGEST_RETRY_SECONDS)
    rest = timedelta(seconds=max(getattr(error, "wait", 0), 0 if permanent else back_off))
    Channel.objects.filter(pk=channel.pk).update(failures=failures, error=str(error), rest_until=timezone.now() + rest)
    rows.waiting().update(error=str(error), **{"state": Delivery.State.FAILED} if permanent else {})  # type: ignore[attr-defined]
    if permanent or failures >= FAILURES_TO_REPORT:
        _report(channel, error)


def _report(channel: Channel, error: PortalError) -> None:
    """Tell the admins, once for each outage."""
    owner = [channel.user] if channel.user else []
    alert = services.raise_alert(
        key=f"channel:{channel.pk}:{channel.sent_at}",
        rule=Rule.CHANNEL,
        summary=lambda: _("Alerts to %(channel)s are not getting through") % {"channel": channel},
        detail=str(error),
        link=reverse("alerts:log", query={"state": "unsent"}),
        recipients=[*User.objects.filter(role=Role.ADMIN), *owner],
    )
    if alert:
        alert.deliveries.filter(channel__kind=channel.kind).delete()  # mail about broken mail only fails in turn


def _next_batch(channel: Channel) -> Sequence[Delivery]:
    """Who may read what, and quiet hours, are checked again here: either may have changed since it was queued."""
    now, rows = timezone.now(), _due().filter(channel=channel)
    user = channel.user
    if not channel.active or (user and not officers().filter(pk=user.pk).exclude(email="").exists()):
        rows.update(state=Delivery.State.WITHDRAWN)
        return []
    if user:
        rows.exclude(alert__in=Alert.objects.visible_to(user)).update(state=Delivery.State.WITHDRAWN)
    if (morning := timing.after_quiet_hours(channel, now)) > now:
        rows.exclude(alert__level=Level.RED).update(due_at=morning)
    batch = list(rows.select_related("alert__event").order_by("-alert__level", "pk")[:LARGEST_DIGEST])
    in_digests = channel.pace in (Channel.Pace.HOURLY, Channel.Pace.DAILY)
    return batch if in_digests or len(batch) > SINGLY else batch[:1]


def send_next(pk: int) -> bool:
    """Send the channel's next message, if it has one and may. Returns whether one was tried."""
    with _leased(pk) as channel:
        if not channel or _is_resting(channel) or not _within_rate(channel) or not (batch := _next_batch(channel)):
            return False
        rows = Delivery.objects.filter(pk__in=[delivery.pk for delivery in batch])
        rows.update(attempts=F("attempts") + 1)
        with translation.override(channel.language):
            try:
                _send(channel, message_of(channel, batch))
            except PortalError as error:
                _record_failure(channel, rows, error)
            else:
                rows.update(state=Delivery.State.SENT, sent_at=timezone.now(), error="")
    return True


def _drain(pk: int) -> None:
    try:
        while send_next(pk):
            pass
    except Exception:
        logger.exception("Sending to channel %d stopped, and will be tried again", pk)
    finally:
        connection.close()


def waiting_channels() -> list[int]:
    channels = Channel.objects.filter(pk__in=_due().values("channel"))
    return [row.pk for row in channels if not _is_resting(row) and _is_free(row) and _within_rate(row)]


def dispatch() -> list[threading.Thread]:
    """Start a sender for each channel that has something due, and return at once. When idle, this is one query."""
    senders = [threading.Thread(target=_drain, args=[pk], daemon=True) for pk in waiting_channels()]
    for sender in senders:
        sender.start()
    return senders


def send_test(channel: Channel) -> None:
    """Send a test message now, or raise why not. If it arrives, what had failed on this channel is tried again."""
    with _leased(channel.pk) as held:
        if not held or not _within_rate(held):
            raise PortalError(_("This channel is busy. Try again in a minute."))
        try:
            with translation.override(held.language):
                _send(held, Message())
        except PortalError as error:
            Channel.objects.filter(pk=channel.pk).update(error=str(error))
            raise
    services.retry(channel.deliveries.all())
