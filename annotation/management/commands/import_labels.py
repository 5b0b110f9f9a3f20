import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.labelling import files
from monitoring.core.commands import PortalCommand
from monitoring.core.errors import PortalError
from monitoring.imports.models import Import
from monitoring.imports.options import add_column_arguments, reader_options
from monitoring.reading import open_file


class Command(PortalCommand):
    help = "Record the labels (1/0, 是/否) of a file of posts, and import the posts that are not stored yet."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--json", action="store_true", dest="as_json", help="print the counts as JSON")
        parser.add_argument("--label-column", metavar="COLUMN", help="a header, or a number from 1")
        add_column_arguments(parser)

    def handle(self, *args: Any, file: Path, as_json: bool, label_column: str | None, **options: Any) -> None:
        chosen = reader_options(options)
        if label_column:
            chosen["columns"]["label"] = [label_column]
        try:
            counts = files.import_labels(open_file(file, **chosen), name=file.name, via=Import.Via.COMMAND)
        except PortalError as error:
            raise PortalError(f"{file.name}: {error}") from error
        self.stdout.write(json.dumps(counts) if as_json else files.summary(counts))
