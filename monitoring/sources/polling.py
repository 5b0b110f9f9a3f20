"""Checks each source when it is due, backs off from one that fails, and tells the office when one stops delivering."""

import logging
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta

from django.db import connection, transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from mlcore.store import ModelFileError
from monitoring.alerts.models import Rule
from monitoring.alerts.services import raise_alert
from monitoring.core.database import Busy, exclusive
from monitoring.core.errors import PortalError
from monitoring.sources.models import Source

logger = logging.getLogger(__name__)

FAILURES_BEFORE_ALERT = 3
FIRST_RETRY_SECONDS = 60
LONGEST_BACK_OFF_SECONDS = 6 * 3600
REST_PER_SECOND_OF_WORK = 3

_pool = ThreadPoolExecutor(6)  # so that one slow server does not hold up the others


def _alert(source: Source, key: str, summary: str) -> None:
    raise_alert(
        key=f"source:{source.pk}:{key}",
        rule=Rule.SOURCE,
        summary=lambda: _(summary) % {"name": source.name},
        link=reverse("sources:list"),
    )


def _note_failure(source: Source, error: Exception) -> None:
    """A folder is not backed off from: one bad file must not delay the others."""
    failures, now = source.failures + 1, timezone.now()
    wait = min(min(FIRST_RETRY_SECONDS, source.every_seconds) * 4 ** min(failures - 1, 10), LONGEST_BACK_OFF_SECONDS)
    wait = source.every_seconds if source.of_kind.is_local else max(wait, getattr(error, "wait", 0))
    row = Source.objects.filter(pk=source.pk)
    row.update(failures=failures, failed_at=now, error=str(error), due_at=now + timedelta(seconds=wait))
    if failures >= FAILURES_BEFORE_ALERT or getattr(error, "permanent", False):
        _alert(source, f"failing:{source.succeeded_at}", gettext_noop("The source “%(name)s” is failing"))


def poll(source: Source) -> None:
    started, failure = time.monotonic(), None
    try:
        source.of_kind.collect(source)
    except (PortalError, ModelFileError, OSError) as error:
        failure = error
    except Exception as error:
        logger.exception("Source %s failed", source.pk)
        failure = PortalError(_("Unexpected error: %(cause)r") % {"cause": error})
    with transaction.atomic():
        current = Source.objects.select_for_update().filter(pk=source.pk, address=source.address).first()
        if current and failure:
            _note_failure(current, failure)
        elif current:
            wait = max(current.every_seconds, (time.monotonic() - started) * REST_PER_SECOND_OF_WORK)
            now = timezone.now()
            Source.objects.filter(pk=source.pk).update(
                failures=0, succeeded_at=now, due_at=now + timedelta(seconds=wait)
            )
            if current.is_quiet:
                _alert(current, f"quiet:{current.new_post_at}", gettext_noop("The source “%(name)s” has gone quiet"))


def _poll_in_thread(pk: int) -> None:
    try:
        with suppress(Busy), exclusive(f"source-{pk}", wait=False):
            for source in Source.objects.filter(pk=pk, enabled=True):
                poll(source)
    except Exception:
        logger.exception("Source %s could not be checked", pk)
    finally:
        connection.close()


def poll_due() -> None:
    """Moving `due_at` claims a source. If its worker is killed, it comes due again a minute later."""
    now = timezone.now()
    for pk, due_at in Source.objects.filter(enabled=True, due_at__lte=now).values_list("pk", "due_at"):
        if Source.objects.filter(pk=pk, due_at=due_at).update(due_at=now + timedelta(minutes=1)):
            _pool.submit(_poll_in_thread, pk)
