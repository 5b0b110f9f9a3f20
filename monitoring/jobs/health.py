"""Whether any worker is alive."""

import time
from datetime import timedelta
from typing import Any

from django.db import Error, connection
from django.http import HttpRequest
from django.utils import timezone

from monitoring.jobs import processes
from monitoring.jobs.models import Worker

BEAT_SECONDS = 5
SILENT_AFTER = timedelta(seconds=30)


def beat() -> None:
    now = timezone.now()
    Worker.objects.update_or_create(name=processes.this_process(), defaults={"seen_at": now})
    Worker.objects.filter(seen_at__lt=now - SILENT_AFTER).delete()


def beat_forever() -> None:
    while True:
        try:
            beat()
        except Error:
            connection.close()
        time.sleep(BEAT_SECONDS)


def worker_is_up() -> bool:
    heard = Worker.objects.filter(seen_at__gte=timezone.now() - SILENT_AFTER).values_list("name", flat=True)
    return not all(map(processes.is_dead, heard))


def worker_context(request: HttpRequest) -> dict[str, Any]:
    return {"worker_is_up": worker_is_up}
