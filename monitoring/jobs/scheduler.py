"""Sends a wake-up for each free job and due chore.

Every worker runs it. Each wake-up is won by a conditional update, so together they act as one scheduler.
"""

import logging
import time
from datetime import timedelta

from django.db import connection
from django.utils import timezone

from monitoring.jobs import registry, tasks
from monitoring.jobs.models import Chore, Job
from monitoring.jobs.services import is_claimable

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.25
WAKE_AGAIN = timedelta(seconds=1)


def wake_jobs() -> None:
    now = timezone.now()
    for job in Job.objects.unfinished().exclude(woken_at__gt=now - WAKE_AGAIN).order_by("pk")[:200]:
        if is_claimable(job) and Job.objects.filter(pk=job.pk, woken_at=job.woken_at).update(woken_at=now):
            tasks.run_job.apply_async([job.pk], queue=registry.handler_for(job.kind).queue, expires=30)


def wake_chores() -> None:
    now = timezone.now()
    for row in Chore.objects.filter(due_at__lte=now, name__in=list(registry.chores())):
        due_next = now + timedelta(seconds=registry.chores()[row.name].seconds)
        if Chore.objects.filter(pk=row.pk, due_at=row.due_at).update(due_at=due_next):
            tasks.run_chore.apply_async([row.name], queue="chores", expires=60)


def start_chores() -> None:
    """Make every chore due, so that a restart catches up at once."""
    rows = [Chore(name=name, due_at=timezone.now()) for name in registry.chores()]
    Chore.objects.bulk_create(rows, update_conflicts=True, update_fields=["due_at"], unique_fields=["name"])


def run_forever() -> None:
    while True:
        try:
            start_chores()
            while True:
                wake_jobs()
                wake_chores()
                time.sleep(POLL_SECONDS)
        except Exception as error:
            logger.warning("The scheduler will try again: %s", error)
            connection.close()
            time.sleep(2)
