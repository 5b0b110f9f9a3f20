"""Reads a staff roster. Only names and units are kept, whatever else the personnel office put in the sheet."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from django.utils.translation import gettext as _

from mlcore.names import is_masked
from monitoring.core.errors import PortalError
from monitoring.reading import open_table
from monitoring.watchlists.models import Sort
from monitoring.watchlists.services import LONGEST_NAME, MOST

NAME_HEADERS = (
    "姓名",
    "教师姓名",
    "职工姓名",
    "教职工姓名",
    "员工姓名",
    "人员姓名",
    "导师姓名",
    "名字",
    "name",
    "full name",
)
OTHER_NAME_HEADERS = ("英文名", "英文姓名", "曾用名", "English name")
UNIT_HEADERS = (
    "院系",
    "学院",
    "所在学院",
    "部门",
    "所在部门",
    "科室",
    "单位",
    "所在单位",
    "二级单位",
    "unit",
    "department",
)

_REMARK = re.compile(r"[(（][^()（）]{0,20}[)）]")
_PADDING = re.compile(r"(?<=[\u3400-\u9fff]) (?=[\u3400-\u9fff])|(?<=[\u3400-\u9fff]) ?[0-9A-Z]{1,2}$")


@dataclass(frozen=True)
class Roster:
    people: list[tuple[str, str]]
    skipped: list[int]
    """The rows that hold no usable name."""


def tidy_name(written: str) -> str:
    """Sheets pad 沈　清, and tell namesakes apart as 沈清(小) or 沈清2. Empty if it names nobody."""
    name = _PADDING.sub("", " ".join(_REMARK.sub("", written).split()))
    return name if 2 <= len(name) <= LONGEST_NAME and not is_masked(name) else ""


def _cells(row: dict[str, str], headers: tuple[str, ...]) -> Iterator[str]:
    return (row[header] for header in headers if row.get(header))


def read_roster(path: Path, name: str) -> Roster:
    table = open_table(path, name, (*NAME_HEADERS, *OTHER_NAME_HEADERS, *UNIT_HEADERS))
    if not set(table.headers) & set(NAME_HEADERS):
        raise PortalError(_("The roster needs a column headed 姓名 or Name."))
    roster = Roster([], [])
    for line, row in table.rows():
        names = [name for name in map(tidy_name, _cells(row, NAME_HEADERS + OTHER_NAME_HEADERS)) if name]
        roster.people.extend((name, next(_cells(row, UNIT_HEADERS), "")) for name in names)
        if not names:
            roster.skipped.append(line)
        if len(roster.people) > MOST[Sort.PERSON]:
            raise PortalError(_("This list holds at most %(most)d entries.") % {"most": MOST[Sort.PERSON]})
    if not roster.people:
        raise PortalError(_("The roster holds no names."))
    return roster
