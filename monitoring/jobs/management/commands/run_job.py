import signal
from argparse import ArgumentParser
from typing import Any

from monitoring.core.commands import PortalCommand
from monitoring.jobs.models import Job
from monitoring.jobs.services import claim, run_claimed


class Command(PortalCommand):
    help = "Run one waiting job. Workers call this."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("id", type=int)

    def handle(self, *args: Any, id: int, **options: Any) -> None:
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # an orderly stop, like Ctrl+C
        job = Job.objects.filter(pk=id).first()
        if job and claim(job):
            run_claimed(job)
