from pathlib import Path

from django.conf import settings
from django.db import models


class ModelVersion(models.Model):
    """A screening model. With no active row, the shipped starter is in use."""

    method = models.CharField(max_length=50)
    file = models.CharField(max_length=100, blank=True, help_text="In the models folder; empty for the starter.")
    threshold = models.FloatField(null=True, help_text="An admin's choice, in place of the model's own.")
    active = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["active"], condition=models.Q(active=True), name="one_active")]

    @property
    def path(self) -> Path | None:
        return settings.DATA_DIR / "models" / self.file if self.file else None
