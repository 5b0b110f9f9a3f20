"""Which character separates the cells of a text file, if any does.

`csv.Sniffer` is misled by ids that end in a tab, by title rows and by commas in prose, so each separator is tried
and judged by the headers and the even rows that it gives.
"""

import csv
import io
import re
from collections import Counter
from itertools import islice
from typing import NamedTuple

from monitoring.reading.contents import is_data
from monitoring.reading.headers import HEAD_ROWS, Expectation, count_known, find_header
from monitoring.reading.limits import MAX_COLUMNS, MAX_LINE_CHARACTERS

_SEPARATORS = ",\t;|，"
_NO_SEPARATOR = "\x1f"
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*\r*(?:\n|\r)', re.IGNORECASE)

csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))


class Dialect(NamedTuple):
    separator: str
    is_padded: bool = False  # a space follows each separator
    is_declared: bool = False  # by a first line such as "sep=;"


def find_dialect(head: str, expect: Expectation, *, is_named_csv: bool) -> Dialect | None:
    """None means plain text, a post to a line."""
    if (declared := _DECLARATION.match(head)) and declared[1] not in '"\r':
        return Dialect(declared[1], is_declared=True)
    scored = [_try(head, separator, expect, is_named_csv) for separator in _SEPARATORS if separator in head]
    score, dialect = max(scored, key=lambda pair: pair[0], default=((0, 0.0), None))
    if any(score):
        return dialect
    first_line = head.lstrip().partition("\n")[0]
    if is_named_csv or expect.needs_header or expect.is_essential(first_line):
        return Dialect(_NO_SEPARATOR)
    return None


def _rows(head: str, separator: str) -> list[list[str]]:
    rows = csv.reader(io.StringIO(head, newline=""), delimiter=separator, skipinitialspace=True)
    return [row[: MAX_COLUMNS + 1] for row in islice(filter(any, rows), HEAD_ROWS)]


def _try(head: str, separator: str, expect: Expectation, is_named_csv: bool) -> tuple[tuple[int, float], Dialect]:
    """How well the separator makes a table of the text: the headers that it reveals, then how even its rows are."""
    rows = _rows(head, separator)
    header = find_header(rows, expect)
    names = rows[header] if header is not None else []
    known = count_known(names, expect) if len(names) > 1 else 0
    body = rows[header or 0 :]
    width, count = Counter(map(len, body)).most_common(1)[0] if body else (0, 0)
    evenness = count / len(body) if width > 1 else 0.0
    typed = any(sum(map(is_data, column)) > 0.7 * len(body) for column in _columns(body))
    announced = is_named_csv or expect.needs_header or separator == "\t"
    if separator == "，":  # typed by hand now and then, but mostly it is just prose
        is_table = known >= 2 and known * 2 > len(names)
    elif known:
        is_table = announced or typed or known * 2 > len(names) or (evenness >= 0.9 and len(body) > 2)
    else:
        is_table = (typed and (announced or len(body) > 2)) or (announced and evenness >= 0.9)
    score = (known, evenness + 0.01 * (1 + typed)) if is_table else (0, 0.0)
    return score, Dialect(separator, _is_padded(head, separator, body[0] if body else []))


def _is_padded(head: str, separator: str, first_row: list[str]) -> bool:
    cells = [cell for cell in first_row[1:4] if cell]
    return bool(cells) and all(re.search(re.escape(separator) + ' +"?' + re.escape(cell[:3]), head) for cell in cells)


def _columns(rows: list[list[str]]) -> list[list[str]]:
    """The first few columns and the last, which stay in line even where unquoted prose holds the separator."""
    return [[row[index] for row in rows if len(row) > max(index, 1)] for index in (*range(8), -1)]
