from argparse import ArgumentParser
from typing import Any

from django.utils.translation import gettext as _

from monitoring.core.commands import PortalCommand
from monitoring.imports import demo, services
from monitoring.jobs.services import run_here


class Command(PortalCommand):
    help = "Load the fictional demo posts."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--remove", action="store_true", help="remove them again")

    def handle(self, *args: Any, remove: bool, **options: Any) -> None:
        if not remove:
            self.stdout.write(_("%(imported)d fictional posts are loaded, %(flagged)d flagged.") % demo.load().counts)
        elif loaded := demo.loaded():
            run_here(services.undo(loaded))
