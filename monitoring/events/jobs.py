from contextlib import suppress

from django.utils.translation import gettext_lazy as _

from mlcore.progress import Progress, part
from monitoring.core.database import Busy, exclusive
from monitoring.events import risk
from monitoring.events.models import Event, Mention
from monitoring.events.pipeline import update_events
from monitoring.events.reading import outdated, read_again
from monitoring.jobs.models import Job
from monitoring.jobs.registry import chore, handler
from monitoring.jobs.services import enqueue_once


@handler("reread", _("Read flagged posts with the new vocabulary"), cancellable=False)
def reread(progress: Progress) -> None:
    with exclusive("reread"):
        read_again(part(progress, 0, 0.7))
    corrected = Mention.objects.filter(as_read__isnull=False)  # a corrected institution may have a new parent
    Event.objects.filter(pk__in=corrected.values("event")).update(stale=True)
    update_events(part(progress, 0.7, 1))


@handler("rerate", _("Rate events with the new weights"), cancellable=False)
def rerate(progress: Progress) -> None:
    risk.rerate(Event.objects.listed(), progress)


@chore("cooling", _("Cool the risk of quiet events"), seconds=900)
def cool() -> None:
    risk.cool()


@chore("events", _("Bring events up to date"), seconds=300)
def catch_up() -> None:
    """Finishes what an interrupted process left. Whoever holds the lock is doing just that."""
    with suppress(Busy):
        update_events(wait=False)
    if outdated().exists() and not Job.objects.unfinished().filter(kind="reread").exists():
        enqueue_once("reread")
