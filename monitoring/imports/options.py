"""The columns that a user may correct, in the preview and on the command line."""

from argparse import ArgumentParser
from typing import Any

from django.utils.translation import gettext_lazy as _

FIELDS: dict[str, Any] = {
    "text": _("Text"),
    "time": _("Time"),
    "id": "ID",
    "url": _("Link"),
    "author": _("Author"),
    "source": _("Platform"),
    "reposts": _("Reposts"),
    "comments": _("Comments"),
    "likes": _("Likes"),
}
DATE_ORDERS = {"dmy": _("day/month/year"), "mdy": _("month/day/year")}


def add_column_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("columns", "Found by themselves. Give a header, a number from 1, or '' for none.")
    for field in FIELDS:
        repeats = "repeat it to join a title and a body" if field == "text" else None
        group.add_argument(f"--{field}-column", action="append", metavar="COLUMN", help=repeats)
    group.add_argument("--date-order", choices=DATE_ORDERS, help="how to read a date such as 01/02/2024")


def reader_options(arguments: dict[str, Any]) -> dict[str, Any]:
    given = {field: arguments[f"{field}_column"] for field in FIELDS}
    columns = {field: list(filter(None, names)) for field, names in given.items() if names}
    return {"columns": columns, "date_order": arguments["date_order"]}
