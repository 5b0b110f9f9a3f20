"""Queue, claim, run and cancel jobs."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import Error, InterfaceError, OperationalError, connection
from django.db.models import F, QuerySet
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from mlcore.progress import Progress, no_progress
from mlcore.store import ModelFileError
from monitoring.accounts.models import User
from monitoring.core.database import is_passing
from monitoring.core.errors import PortalError
from monitoring.jobs import processes, registry
from monitoring.jobs.models import Job

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=60)
MAX_ATTEMPTS = 5
REPORT_SECONDS = 0.3
DATABASE_PATIENCE_SECONDS = 120


class Cancelled(Exception):
    """A user cancelled the job."""


class TakenOver(BaseException):
    """Another process holds the job now. Not an `Exception`, so that no handler cleans up under its feet."""


def enqueue(kind: str, *, user: User | None = None, **params: Any) -> Job:
    language = translation.get_language() or settings.LANGUAGE_CODE
    return Job.objects.create(kind=kind, params=params, created_by=user, language=language)


def enqueue_once(kind: str, *, user: User | None = None, **params: Any) -> Job:
    """Like `enqueue`, unless the same job is still waiting."""
    waiting = Job.objects.filter(kind=kind, state=Job.State.QUEUED)
    return next((job for job in waiting if job.params == params), None) or enqueue(kind, user=user, **params)


def cancel(job: Job) -> None:
    """The job stops when it next reports progress. A waiting one starts only to clean up after itself."""
    if not registry.handler_for(job.kind).cancellable:
        raise PortalError(_("This job cannot be cancelled."))
    Job.objects.filter(pk=job.pk).unfinished().update(cancel_requested=True)


def retry(job: Job) -> None:
    Job.objects.filter(pk=job.pk, state=Job.State.FAILED).update(
        state=Job.State.QUEUED, attempts=0, error="", finished_at=None, cancel_requested=False
    )


def is_claimable(job: Job) -> bool:
    if job.state == Job.State.RUNNING:
        return job.lease_until is None or job.lease_until < timezone.now() or processes.is_dead(job.holder)
    return job.state == Job.State.QUEUED


def _unchanged(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, state=job.state, attempts=job.attempts, holder=job.holder)


def claim(job: Job) -> bool:
    """Take the job, if it is free and nobody has taken it since it was read."""
    taken = is_claimable(job) and _unchanged(job).update(
        state=Job.State.RUNNING,
        attempts=F("attempts") + 1,
        holder=processes.this_process(),
        lease_until=timezone.now() + LEASE,
    )
    if taken:
        job.state, job.attempts, job.holder = Job.State.RUNNING, job.attempts + 1, processes.this_process()
    return bool(taken)


def _held(job: Job) -> QuerySet[Job]:
    """The job's row, for as long as this claim on it stands."""
    return Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, attempts=job.attempts, holder=job.holder)


def hand_back(jobs: QuerySet[Job]) -> None:
    """Running jobs that were stopped on purpose wait again, and have used no attempt."""
    jobs.filter(state=Job.State.RUNNING, attempts__gt=0).update(state=Job.State.QUEUED, attempts=F("attempts") - 1)


def note_false_start(job: Job, cause: object) -> None:
    """The job's process ended badly. If it never got to claim the job, that counts as an attempt too."""
    ending: dict[str, Any] = {}
    if job.attempts + 1 >= MAX_ATTEMPTS:
        with translation.override(job.language):
            error = _("The job's process could not start (%(cause)s). The worker's log says more.") % {"cause": cause}
        ending = {"state": Job.State.FAILED, "error": error, "finished_at": timezone.now()}
    if is_claimable(job):
        _unchanged(job).update(attempts=F("attempts") + 1, **ending)


def _patiently(query: Callable[[], object]) -> None:
    """Run a query that is safe to repeat, sitting out a restart of the database."""
    deadline = time.monotonic() + DATABASE_PATIENCE_SECONDS
    while True:
        try:
            query()
            return
        except Error as error:
            if not is_passing(error) or time.monotonic() > deadline:
                raise
        connection.close()
        time.sleep(1)


@contextmanager
def _lease_renewed(job: Job) -> Iterator[None]:
    done = threading.Event()

    def renew() -> None:
        while not done.wait(LEASE.total_seconds() / 6):
            with suppress(Error):
                _held(job).update(lease_until=timezone.now() + LEASE)
            connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        done.set()


def _reporter(job: Job, show: Progress) -> Progress:
    last = float("-inf")

    def report(share: float) -> None:
        nonlocal last
        show(share)
        if time.monotonic() - last < REPORT_SECONDS:
            return
        last = time.monotonic()
        if not _held(job).filter(cancel_requested=False).update(progress=share):
            raise Cancelled if _held(job).exists() else TakenOver

    return report


def run_claimed(job: Job, show: Progress = no_progress) -> None:
    """Run a job that this process has claimed, and record how it ended."""
    ending: dict[str, Any]
    with _lease_renewed(job), translation.override(job.language):
        try:
            if job.attempts > MAX_ATTEMPTS:
                raise PortalError(_("The job was interrupted again and again. The machine may be short of memory."))
            result = registry.handler_for(job.kind).run(_reporter(job, show), **job.params)
            ending = {"state": Job.State.DONE, "result": result, "progress": 1}
        except TakenOver:
            return
        except KeyboardInterrupt:
            with suppress(Error):
                hand_back(_held(job))
            raise
        except Cancelled:
            ending = {"state": Job.State.CANCELLED, "error": _("Cancelled.")}
        except (PortalError, ModelFileError, OSError) as error:
            ending = {"state": Job.State.FAILED, "error": str(error)}
        except (OperationalError, InterfaceError) as error:
            ending = {"state": Job.State.FAILED, "error": _("The database failed: %(cause)s") % {"cause": error}}
            if is_passing(error) and job.attempts < MAX_ATTEMPTS:
                logger.warning("Job %s will resume: %s", job.pk, error)
                ending = {"state": Job.State.QUEUED, "finished_at": None}
        except Exception as error:
            logger.exception("Job %s failed", job.pk)
            ending = {"state": Job.State.FAILED, "error": _("Unexpected error: %(cause)r") % {"cause": error}}
    # If even this cannot be written, the process ends and the job is claimed again.
    _patiently(lambda: _held(job).update(**{"finished_at": timezone.now()} | ending))


def wait_for(job: Job, show: Progress = no_progress, *, or_run: bool = False) -> Any:
    """Returns the job's result, or raises its error."""
    while not job.finished:
        if or_run and claim(job):
            run_claimed(job, show)
        else:
            time.sleep(REPORT_SECONDS)
            show(job.progress)
        _patiently(job.refresh_from_db)
    if job.state != Job.State.DONE:
        raise PortalError(job.error)
    return job.result


def run_here(job: Job, show: Progress = no_progress) -> Any:
    """Run the job in this process, or wait for whoever holds it."""
    return wait_for(job, show, or_run=True)
