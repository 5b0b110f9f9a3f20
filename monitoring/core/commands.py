"""The base of every portal command."""

import locale
import os
import sys
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError
from django.utils import translation

from mlcore.store import ModelFileError
from monitoring.core.errors import PortalError
from monitoring.core.schema import migrate


def command_line(*arguments: str) -> list[str]:
    """Runs a portal command in a new process, from a checkout or a wheel, whatever the current folder holds."""
    root = str(Path(__file__).parents[2])
    start = f"import sys; sys.path.append({root!r}); from opinion_portal.cli import main; main()"
    return [sys.executable, "-P", "-c", start, *arguments]


class PortalCommand(BaseCommand):
    """Migrates first, speaks the terminal's language, and turns a refusal into one line and a non-zero exit."""

    requires_system_checks: list[str] = []  # they would import every page

    def execute(self, *args: Any, **options: Any) -> Any:
        chinese = (locale.getlocale()[0] or "").lower().startswith(("zh", "chinese"))
        try:
            with translation.override("zh-hans" if chinese else "en"):
                self.prepare()
                return super().execute(*args, **options)
        except BrokenPipeError:  # the reader, such as `head`, has seen enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except (PortalError, ModelFileError, DatabaseError, OSError) as error:
            raise CommandError(" ".join(str(error).split())) from error
        except KeyboardInterrupt:
            sys.exit(130)

    def prepare(self) -> None:
        migrate()

    def note(self, message: str) -> None:
        """Standard error, unstyled: standard output holds only results."""
        self.stderr.write(message, style_func=str)
