from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from monitoring.jobs.models import Job


class Import(models.Model):
    class State(models.TextChoices):
        PREVIEW = "preview", _("Not started")
        STORING = "storing", _("Reading")
        SCREENING = "screening", _("Screening")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")
        REMOVING = "removing", _("Being undone")
        UNDONE = "undone", _("Undone")

    class Via(models.TextChoices):
        UPLOAD = "upload", _("Upload")
        COMMAND = "command", _("Command")
        PASTE = "paste", _("Pasted text")
        EXAMPLE = "example", _("Pasted example")
        DEMO = "demo", _("Fictional demo")
        SOURCE = "source", _("Source")
        API = "api", "API"

    HIDDEN = (State.STORING, State.REMOVING)
    """The states in which nobody sees its posts."""

    name = models.TextField()
    via = models.CharField(max_length=10, choices=Via)
    state = models.CharField(max_length=10, choices=State, default=State.PREVIEW, db_index=True)
    path = models.TextField(blank=True, help_text="Absolute, or within the data folder.")
    digest = models.CharField(max_length=64, blank=True)
    options = models.JSONField(default=dict, help_text="The user's corrections, as arguments of open_file.")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    read = models.PositiveIntegerField(default=0)
    imported = models.PositiveIntegerField(default=0)
    rejected = models.PositiveIntegerField(default=0)
    undated = models.PositiveIntegerField(default=0)
    flagged = models.PositiveIntegerField(default=0)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    def get_absolute_url(self) -> str:
        return f"/imports/{self.pk}/"  # `reverse` would load every page, which takes longer than a small import

    @property
    def duplicates(self) -> int:
        return self.read - self.imported - self.rejected

    @property
    def counts(self) -> dict[str, int]:
        return {name: getattr(self, name) for name in ("read", "imported", "duplicates", "rejected", "flagged")}

    def move_to(self, state: State, **fields: object) -> None:
        Import.objects.filter(pk=self.pk).update(state=state, **fields)
        self.refresh_from_db()


class RejectedRow(models.Model):
    origin = models.ForeignKey(Import, models.CASCADE, related_name="rejected_rows")
    line = models.PositiveIntegerField()
    reason = models.TextField()
    row = models.TextField()
