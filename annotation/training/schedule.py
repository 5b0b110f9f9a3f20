from datetime import timedelta

from django.utils import timezone

from annotation import preferences
from annotation.models import Label
from annotation.training import runs
from monitoring.jobs.models import Job


def retrain_if_due() -> Job | None:
    """Start the default retraining if the interval has passed since the last run, and labels have changed since."""
    days, jobs = preferences.current()["retrain_days"], Job.objects.filter(kind="train")
    if not days or jobs.unfinished().exists():
        return None
    changed = Label.objects.all()
    if last := jobs.order_by("pk").last():
        if timezone.now() - last.created_at < timedelta(days):
            return None
        changed = changed.filter(created_at__gt=last.created_at) | changed.filter(withdrawn_at__gt=last.created_at)
    return runs.start() if changed.exists() else None
