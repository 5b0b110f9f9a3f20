from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from monitoring.accounts.models import User
from monitoring.events.models import Event


class Kind(models.TextChoices):
    DAILY = "daily", _("Daily report")
    WEEKLY = "weekly", _("Weekly report")
    PERIOD = "period", _("Period report")
    SPECIAL = "special", _("Special report")


class ReportQuerySet(models.QuerySet["Report"]):
    def visible_to(self, user: User) -> "ReportQuerySet":
        """A report holds nothing of any case, so every manager may read it."""
        return self if user.is_manager else self.none()


class Report(models.Model):
    """A report as it stood when it was made. Read it through `services.document`."""

    kind = models.CharField(max_length=10, choices=Kind)
    year = models.PositiveSmallIntegerField()
    number = models.PositiveIntegerField(help_text="Within its kind and year.")
    first_day = models.DateField(null=True)
    last_day = models.DateField(null=True)
    event = models.ForeignKey(Event, models.PROTECT, null=True, related_name="reports")
    content = models.JSONField()
    shown_events = models.JSONField(help_text="By id, its title and the clearance that the report gave for it.")
    event_count = models.PositiveIntegerField()
    our_count = models.PositiveIntegerField()
    made_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+", help_text="Null: made on schedule."
    )
    made_at = models.DateTimeField(auto_now_add=True)

    objects = ReportQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["kind", "year", "number"], name="one_report_a_number"),
            models.UniqueConstraint(
                fields=["kind", "first_day"], condition=Q(made_by=None), name="one_report_a_period"
            ),
        ]

    def get_absolute_url(self) -> str:
        return reverse("reports:detail", args=[self.pk])

    @property
    def issue(self) -> str:
        return _("No. %(number)d of %(year)d") % {"number": self.number, "year": self.year}
