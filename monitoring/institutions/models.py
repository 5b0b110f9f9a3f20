from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _


class Sector(models.TextChoices):
    """The kinds of `mlcore.names.Institution`."""

    UNIVERSITY = "university", _("University or college")
    ACADEMY = "academy", _("Academy")
    INSTITUTE = "institute", _("Research institute")
    HOSPITAL = "hospital", _("Hospital")
    FUNDER = "funder", _("Funder")
    GOVERNMENT = "government", _("Government body")
    SOCIETY = "society", _("Learned society")
    COMPANY = "company", _("Company")


class Entry(models.Model):
    """A change over the shipped directory, which a new release may therefore replace without losing any."""

    class Source(models.TextChoices):
        ADMIN = "admin", _("Edited here")
        MINISTRY = "ministry", _("Ministry of Education list")
        ROR = "ror", _("ROR registry")

    source = models.CharField(max_length=10, choices=Source)
    name = models.TextField()
    aliases = models.JSONField(default=list)
    parent = models.TextField(blank=True)
    city = models.TextField(blank=True)
    kind = models.CharField(max_length=20, choices=Sector, blank=True)
    hidden = models.BooleanField(default=False)
    changed_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    changed_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "name"], name="one_entry")]


def institution_url(name: str) -> str:
    """Any name has a page, listed or not. It goes in the query, since names hold slashes and dots."""
    return reverse("institutions:detail", query={"name": name})
