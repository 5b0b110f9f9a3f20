from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import orjson

from monitoring.core.commands import PortalCommand
from monitoring.imports.options import add_column_arguments, reader_options
from monitoring.reading import open_file
from monitoring.screening.analysis import FIELDS, analyse


class Command(PortalCommand):
    help = "Print one JSON line for each post of a file, storing nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--only", default="", metavar="FIELD,…", help=f"any of: {', '.join(FIELDS)}")
        add_column_arguments(parser)

    def handle(self, *args: Any, file: Path, only: str, **options: Any) -> None:
        fields = [field.strip() for field in only.split(",") if field.strip()]
        for posts in analyse(open_file(file, **reader_options(options)).batches(), fields):
            self.stdout.write(b"\n".join(map(orjson.dumps, posts)).decode())
