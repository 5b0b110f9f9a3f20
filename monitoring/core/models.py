from django.db import models


class Preference(models.Model):
    """A value set in the portal rather than in the environment. Use `monitoring.core.preferences`."""

    key = models.CharField(max_length=100, primary_key=True)
    value = models.JSONField(null=True)
