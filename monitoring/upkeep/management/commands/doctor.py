from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.db import connection
from django.utils.translation import gettext as _

from monitoring.core.commands import PortalCommand
from monitoring.core.errors import PortalError
from monitoring.jobs.health import worker_is_up
from monitoring.jobs.models import Job
from monitoring.jobs.services import enqueue_once
from monitoring.jobs.terminal import run_with_bar
from monitoring.upkeep import doctor


class Command(PortalCommand):
    help = "Check the set-up and the data's consistency. Exits with 1 if anything is wrong."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--repair", action="store_true", help="first bring scores, flags and events up to date")

    def handle(self, *args: Any, repair: bool, **options: Any) -> None:
        if repair:
            job = enqueue_once("rescreen")
            run_with_bar(job, job.title)
        self.stdout.write(f"{settings.DATA_DIR} · {connection.display_name}")
        if not worker_is_up():
            self.stdout.write(_("No worker is running."))
        if waiting := Job.objects.unfinished().count():
            self.stdout.write(_("Jobs not finished, which may explain what follows: %d") % waiting)
        findings = list(doctor.examine())
        for name, problems in findings:
            self.stdout.write("\n     ".join([f"{'FAIL' if problems else 'ok  '} {name}", *problems]))
        if any(problems for _name, problems in findings):
            raise PortalError(_("Some checks failed."))
