from django.db import models
from django.utils.translation import gettext_lazy as _

from monitoring.events.models import Event


class Sort(models.TextChoices):
    INSTITUTION = "institution", _("Our institution")
    PERSON = "person", _("On the staff roster")
    KEYWORD = "keyword", _("Watched keyword")


class Watched(models.Model):
    """One entry of the watchlist. Change it through `services`, which tells every process."""

    sort = models.CharField(max_length=20, choices=Sort)
    name = models.TextField()
    unit = models.TextField(blank=True, help_text="A person's school or department, for telling namesakes apart.")
    common = models.BooleanField(default=False, help_text="The name counts only where our institution is named too.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["sort", "name", "unit"], name="watched_once")]


class Hit(models.Model):
    """Why an event is on the watchlist."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="watchlist_hits")
    sort = models.CharField(max_length=20, choices=Sort)
    name = models.TextField()
