import json
from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from monitoring.core.commands import PortalCommand
from monitoring.core.errors import PortalError
from monitoring.imports import jobs, services  # noqa: F401 (registers the job)
from monitoring.imports.options import add_column_arguments, reader_options
from monitoring.jobs.terminal import run_with_bar
from monitoring.reading import open_file


def _check(path: Path, options: dict[str, Any]) -> None:
    for _batch in open_file(path, **options).batches():
        pass


class Command(PortalCommand):
    help = "Store, screen and group the posts of one or more files."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--json", action="store_true", dest="as_json", help="print the counts as JSON")
        add_column_arguments(parser)

    def handle(self, *args: Any, files: list[Path], as_json: bool, **options: Any) -> None:
        chosen = reader_options(options)
        totals: Counter[str] = Counter()
        try:
            for path in files[1:]:  # so that a bad file stores nothing, not even the files before it
                _check(path, chosen)
            for path in files:
                origin = services.start_file(path, chosen)
                assert origin.job
                run_with_bar(origin.job, path.name)
                origin.refresh_from_db()
                totals.update(origin.counts)
        except PortalError as error:
            raise PortalError(f"{path.name}: {error}") from error
        summary = _(
            "Read %(read)d rows: %(imported)d imported, %(duplicates)d duplicates, %(rejected)d rejected. "
            "%(flagged)d flagged."
        )
        self.stdout.write(json.dumps(totals) if as_json else summary % totals)
