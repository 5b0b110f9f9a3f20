"""The office's alert policy, and when a channel wants a message."""

from dataclasses import dataclass
from datetime import datetime, time, timedelta

from monitoring.alerts.models import Channel
from monitoring.core import preferences
from monitoring.core.times import BEIJING
from monitoring.events.choices import Level

POLICY = "alert_policy"
DIGEST_MINUTE = 10  # Feishu is overloaded on the hour and the half hour
LONGEST_REMINDER_GAP = timedelta(hours=4)


@dataclass(frozen=True)
class Policy:
    fresh_days: int = 14
    """An older post is history, not news. Two weeks cover a weekly export, or a machine that is off for a holiday."""
    quiet_days: int = 30
    escalate_minutes: int = 30


def policy() -> Policy:
    return Policy(**preferences.get(POLICY, {}))


def _next(clock: time, moment: datetime) -> datetime:
    today = datetime.combine(moment.astimezone(BEIJING).date(), clock, BEIJING)
    return today if today >= moment else today + timedelta(days=1)


def after_quiet_hours(channel: Channel, moment: datetime) -> datetime:
    start, end, clock = channel.quiet_from, channel.quiet_until, moment.astimezone(BEIJING).time()
    if start is None or end is None:
        return moment
    quiet = start <= clock < end if start <= end else clock >= start or clock < end
    return _next(end, moment) if quiet else moment


def due_at(channel: Channel, level: int, now: datetime) -> datetime:
    """A red alert waits neither for a digest nor for the morning."""
    if level == Level.RED:
        return now
    if channel.pace == Channel.Pace.HOURLY:
        soon = now.replace(minute=DIGEST_MINUTE, second=0, microsecond=0)
        now = soon if soon >= now else soon + timedelta(hours=1)
    elif channel.pace == Channel.Pace.DAILY:
        now = _next(channel.digest_time, now)
    return after_quiet_hours(channel, now)


def next_reminder(reminders_sent: int, now: datetime) -> datetime:
    """The gaps double, so that an alert nobody can attend to does not teach people to mute the channel."""
    first = timedelta(minutes=policy().escalate_minutes)
    return now + max(first, min(first * 2 ** min(reminders_sent, 10), LONGEST_REMINDER_GAP))
