import sys
from argparse import ArgumentParser
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from monitoring.audit import log
from monitoring.core.commands import PortalCommand
from monitoring.exports import posts as exported
from monitoring.exports import tables
from monitoring.posts.models import Post

FORMATS = ("jsonl", "csv", "xlsx")


class Command(PortalCommand):
    help = "Write out every stored post."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--format", choices=FORMATS, help="by default the extension of --output, or else jsonl")
        parser.add_argument("--flagged", action="store_true", help="only the flagged posts")
        parser.add_argument("--output", type=Path, metavar="PATH", help="by default standard output")

    def handle(self, *args: Any, format: str | None, flagged: bool, output: Path | None, **options: Any) -> None:
        format = format or (output.suffix[1:].lower() if output else "")
        if format == "xlsx" and not output and sys.stdout.isatty():
            raise CommandError("An xlsx file cannot be shown in a terminal. Give --output.")
        posts = Post.objects.stored().filter(flagged=True) if flagged else Post.objects.stored()
        log.record(None, log.Action.EXPORT, "Posts", f"export_posts {output or ''}")
        with output.open("wb") if output else nullcontext(sys.stdout.buffer) as file:
            if format == "xlsx":
                tables.write_xlsx(file, *exported.sheet(posts))
            elif format == "csv":
                file.writelines(tables.csv_bytes(exported.COLUMNS, exported.table_rows(posts)))
            else:
                file.writelines(exported.jsonl_bytes(posts))
