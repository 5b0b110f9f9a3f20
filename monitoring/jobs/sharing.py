"""Shares a long pass over rows among idle workers.

The leading job asks for one helper job for each other live worker. All walk the same ranges of ids and skip those that
another is working on. The leader then waits for those and does whatever is left, so a helper may start late or die.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.db.models import Count, Max, Min, Model, QuerySet
from django.utils import timezone

from mlcore.progress import Progress
from monitoring.core.database import Busy, exclusive, is_postgres
from monitoring.jobs.health import live_workers
from monitoring.jobs.models import Job
from monitoring.jobs.services import enqueue

IDS = 10_000
WORTH_SHARING = 4
"""Ranges. A helper takes a second or two to start."""

Work = Callable[[tuple[int, int]], None]
"""Does what is still to do from the first id to the last. It must be quick when nothing is."""


def ranges_of(rows: QuerySet[Model]) -> list[tuple[int, int]]:
    """They start at round numbers, so that every process cuts alike."""
    # Counting too keeps PostgreSQL from walking the whole primary key in search of the first row that matches.
    ends = rows.aggregate(Count("pk"), first=Min("pk", default=0), last=Max("pk", default=-1))
    return [(start, start + IDS - 1) for start in range(ends["first"] // IDS * IDS, ends["last"] + 1, IDS)]


def helpers_available() -> int:
    """SQLite has one writer, so helpers would only wait for each other."""
    return max(0, live_workers() - 1) if is_postgres() else 0


def help_with(kind: str, ranges: list[tuple[int, int]], work: Work, progress: Progress) -> list[tuple[int, int]]:
    """Returns the ranges that others were working on."""
    skipped = []
    for number, ids in enumerate(ranges):
        progress(number / len(ranges))
        with suppress(Busy), exclusive(f"{kind}-{ids[0]}", wait=False):
            work(ids)
            continue
        skipped.append(ids)
    return skipped


def lead(kind: str, ranges: list[tuple[int, int]], work: Work, progress: Progress, **params: Any) -> None:
    """`kind` and `params` are those of the job that calls `help_with`."""
    if not is_postgres():
        for number, ids in enumerate(ranges):
            progress(number / len(ranges))
            work(ids)
        return
    wanted = min(helpers_available(), len(ranges) // WORTH_SHARING)
    asked = [enqueue(kind, **params).pk for _ in range(wanted)]
    try:
        for ids in help_with(kind, ranges, work, progress):
            with exclusive(f"{kind}-{ids[0]}"):
                work(ids)
    finally:
        unanswered = Job.objects.filter(pk__in=asked, state=Job.State.QUEUED)
        unanswered.update(state=Job.State.DONE, progress=1, finished_at=timezone.now())
