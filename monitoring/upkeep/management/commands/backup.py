from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from monitoring.core.commands import PortalCommand
from monitoring.upkeep import backup


class Command(PortalCommand):
    help = "Write all state to one archive. The portal may be running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, help="the archive, or a folder to put it in")

    def handle(self, *args: Any, path: Path, **options: Any) -> None:
        self.stdout.write(str(backup.write(path)))
