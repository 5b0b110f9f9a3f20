from datetime import time

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext_lazy as _

from monitoring.accounts.models import User
from monitoring.events.choices import Level
from monitoring.events.models import Event


class Rule(models.TextChoices):
    WATCHLIST = "watchlist", _("Watchlist hit")
    NEW_EVENT = "new_event", _("New event")
    REVIVED = "revived", _("A quiet event revives")
    NEW_STAGE = "new_stage", _("New stage")
    RISK_RISES = "risk_rises", _("Risk rises")
    DEADLINE = "deadline", _("Deadline near or missed")
    SOURCE = "source", _("A source fails or goes quiet")
    REPORT = "report", _("A report is ready")
    CLEARANCE = "clearance", _("Allegation cleared")
    CHANNEL = "channel", _("Alerts cannot be delivered")
    CASE = "case", _("Case recovered")


def _in_current_language(texts: dict[str, str]) -> str:
    return texts.get(translation.get_language() or "") or next(iter(texts.values()), "")


class AlertQuerySet(models.QuerySet["Alert"]):
    def visible_to(self, user: User) -> "AlertQuerySet":
        """Not even an admin sees a private alert that is addressed to others."""
        addressed = Q(pk__in=Receipt.objects.filter(user=user).values("alert"))
        return self.filter(Q(private=False) | addressed) if user.is_manager else self.none()

    def unacknowledged(self) -> "AlertQuerySet":
        return self.filter(escalate_at__isnull=False)


class Alert(models.Model):
    """One thing that happened. Raise it through `services.raise_alert`."""

    key = models.TextField(unique=True)
    rule = models.CharField(max_length=20, choices=Rule)
    also = models.JSONField(default=list, help_text="Other rules that the same thing meets.")
    level = models.PositiveSmallIntegerField(choices=Level)
    summaries = models.JSONField(help_text="By language. They name no person.")
    details = models.JSONField(help_text="By language. They may.")
    link = models.TextField(blank=True, help_text="A path in the portal.")
    event = models.ForeignKey(Event, models.PROTECT, null=True, related_name="alerts")
    topic = models.TextField(blank=True, db_index=True, help_text="What it is about, such as case:7.")
    private = models.BooleanField(default=False, help_text="Only for those who have a receipt.")
    created_at = models.DateTimeField(auto_now_add=True)
    escalations = models.PositiveIntegerField(default=0)
    escalate_at = models.DateTimeField(null=True, db_index=True)
    acknowledged_at = models.DateTimeField(null=True)
    acknowledged_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")

    objects = AlertQuerySet.as_manager()

    def get_absolute_url(self) -> str:
        return reverse("alerts:detail", args=[self.pk])

    @property
    def rules(self) -> list[str]:
        return [self.rule, *self.also]

    @property
    def rule_labels(self) -> list[str]:
        return [str(Rule(rule).label) for rule in self.rules]

    @property
    def summary(self) -> str:
        return _in_current_language(self.summaries)

    @property
    def detail(self) -> str:
        """An event's title is never copied, so that a corrected name is corrected here too."""
        return _in_current_language(self.details) or (self.event.survivor().title if self.event else "")

    @property
    def unverified(self) -> bool:
        return self.event_id is not None and self.rule != Rule.CLEARANCE

    @property
    def needs_acknowledging(self) -> bool:
        return self.escalate_at is not None


class Receipt(models.Model):
    """An alert in one person's inbox."""

    alert = models.ForeignKey(Alert, models.CASCADE, db_index=False, related_name="receipts")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    read = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["alert", "user"], name="one_receipt")]
        indexes = [models.Index(fields=["user"], condition=Q(read=False), name="unread_receipts")]


class Channel(models.Model):
    """A place that alerts go to, with what it wants and when. One with a `user` is that person's own e-mail."""

    class Others(models.IntegerChoices):
        ALL = Level.BLUE.value, _("All of them")
        YELLOW = Level.YELLOW.value, _("From yellow up")
        ORANGE = Level.ORANGE.value, _("From orange up")
        RED = Level.RED.value, _("Only when red")
        NONE = Level.RED.value + 1, _("None of them")

    class Pace(models.TextChoices):
        AT_ONCE = "at_once", _("At once")
        HOURLY = "hourly", _("In an hourly digest")
        DAILY = "daily", _("In a daily digest")
        ESCALATIONS = "escalations", _("Only red alerts that nobody has acknowledged")

    kind = models.CharField(max_length=20, help_text="The name of a module in `channels`.")
    name = models.CharField(_("Channel name"), max_length=100)
    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    address = models.TextField(blank=True, help_text="A robot's URL is a secret.")
    secret = models.TextField(blank=True)
    active = models.BooleanField(_("Send alerts here"), default=True)
    muted = models.JSONField(default=list, help_text="Rules that it does not want.")
    others = models.PositiveSmallIntegerField(_("Events that are not on the watchlist"), choices=Others, default=0)
    pace = models.CharField(_("When to send"), max_length=20, choices=Pace, default=Pace.AT_ONCE)
    digest_time = models.TimeField(_("Time of the daily digest"), default=time(8, 10))
    quiet_from = models.TimeField(_("Quiet hours start"), null=True, blank=True)
    quiet_until = models.TimeField(_("Quiet hours end"), null=True, blank=True)
    with_names = models.BooleanField(_("Include titles, which may name people"), default=False)
    language = models.CharField(_("Language of messages"), max_length=10, default="zh-hans")

    recent_sends = models.JSONField(default=list, help_text="Epoch seconds, for the rate limit.")
    lease_until = models.DateTimeField(null=True)
    holder = models.CharField(max_length=200, blank=True)
    rest_until = models.DateTimeField(null=True, help_text="After a failure.")
    failures = models.PositiveIntegerField(default=0, help_text="In a row.")
    error = models.TextField(blank=True)
    sent_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.user.username if self.user else self.name


class DeliveryQuerySet(models.QuerySet["Delivery"]):
    def visible_to(self, user: User) -> "DeliveryQuerySet":
        return self.filter(alert__in=Alert.objects.visible_to(user))

    def waiting(self) -> "DeliveryQuerySet":
        return self.filter(state=Delivery.State.WAITING)


class Delivery(models.Model):
    """A row of the outbox, written in the same transaction as its alert."""

    class State(models.TextChoices):
        WAITING = "waiting", _("To be sent")
        SENT = "sent", _("Delivered")
        FAILED = "failed", _("Not delivered")
        WITHDRAWN = "withdrawn", _("No longer needed")

    alert = models.ForeignKey(Alert, models.CASCADE, db_index=False, related_name="deliveries")
    channel = models.ForeignKey(Channel, models.SET_NULL, null=True, related_name="deliveries")
    recipient = models.TextField(help_text="The channel's name, which the log keeps if it is deleted.")
    reminder = models.PositiveIntegerField(default=0, help_text="0, or the number of the escalation.")
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    due_at = models.DateTimeField()
    attempts = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)
    sent_at = models.DateTimeField(null=True)

    objects = DeliveryQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["alert", "channel", "reminder"], name="one_delivery")]
        indexes = [models.Index(fields=["due_at"], condition=Q(state="waiting"), name="outbox")]


class Told(models.Model):
    """What the office already knows of an event, against which news is measured."""

    event = models.OneToOneField(Event, models.CASCADE, primary_key=True, related_name="+")
    announced = models.BooleanField(default=False)
    level = models.PositiveSmallIntegerField(choices=Level, default=Level.BLUE)
    stages = models.JSONField(default=list, help_text="Empty from when it is split off until it is summed up.")
    watched = models.JSONField(default=list, help_text="The watchlist's entries that it was found to match.")
    came_back = models.BooleanField(default=False)


class SeenPost(models.Model):
    """A post that is news no more. It goes by fingerprint, so that it outlives an undone import."""

    fingerprint = models.BigIntegerField()
    position = models.PositiveIntegerField()
    event = models.ForeignKey(Event, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["fingerprint", "position"], name="one_seen_post")]
