"""JSON Lines, streamed, and JSON documents with a list of posts somewhere inside."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

import orjson
from django.utils.translation import gettext as _

from monitoring.reading.blocks import Block, Source
from monitoring.reading.errors import ReadError
from monitoring.reading.headers import Expectation
from monitoring.reading.limits import BLOCK_CHARACTERS, BLOCK_ROWS, MAX_DEPTH, MAX_DOCUMENT_BYTES
from monitoring.reading.records import Flattener, Records
from monitoring.reading.streams import Stream
from monitoring.reading.vocabulary import roles_of

#: A first line that holds a whole value, or starts one, and a second that starts another.
_LINES = re.compile(r"""\s*+(?:\{[^\r\n]*\}[ \t,]*+[\r\n]\s*+[^\s,\]}]|\{ *+["'][^\r\n]*+[\r\n]++\ufeff?\{)""")


def open_json(stream: Stream, expect: Expectation) -> Source:
    if _LINES.match(stream.head_text):
        return JsonLines(stream)
    text = stream.read_text(MAX_DOCUMENT_BYTES)
    if _LINES.match(text):  # its first line is longer than the head
        return JsonLines(stream)
    return Records(_find_items(_parse(text, 1), expect))


def _parse(text: str, line: int) -> Any:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:
        pass
    try:  # Python's own scripts write NaN and halves of emoji, which only its own parser takes
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        raise ReadError(
            _("Line %(line)s is not valid JSON (at character %(column)s): the file is cut short or damaged.")
            % {"line": line + error.lineno - 1, "column": error.colno}
        ) from None
    except (RecursionError, ValueError):
        raise ReadError(
            _("The JSON from line %(line)s is nested too deeply, or holds an overlong number.") % {"line": line}
        ) from None


class JsonLines:
    def __init__(self, stream: Stream) -> None:
        self._stream = stream

    @property
    def progress(self) -> float:
        return self._stream.progress

    def blocks(self) -> Iterator[Block]:
        flattener = Flattener()
        items: list[Any] = []
        numbers: list[int] = []
        read = characters = 0
        for chunk in self._stream.chunks():
            lines = chunk.removesuffix("\n").split("\n" if "\n" in chunk else "\r")
            more_items, more_numbers = _parse_lines(lines, read + 1)
            items += more_items
            numbers += more_numbers
            read += len(lines)
            characters += len(chunk)
            while len(items) >= BLOCK_ROWS or (items and characters >= BLOCK_CHARACTERS):
                yield flattener.block(items[:BLOCK_ROWS], numbers[:BLOCK_ROWS])
                del items[:BLOCK_ROWS], numbers[:BLOCK_ROWS]
                characters = 0
        if items:
            yield flattener.block(items, numbers)


def _parse_lines(lines: list[str], first: int) -> tuple[list[Any], Sequence[int]]:
    try:
        return list(map(orjson.loads, lines)), range(first, first + len(lines))
    except orjson.JSONDecodeError:
        trimmed = (line.lstrip("\ufeff").rstrip().removesuffix(",") for line in lines)
        filled = [(number, line) for number, line in enumerate(trimmed, first) if line]
        return [_parse(line, number) for number, line in filled], [number for number, _line in filled]


def _find_items(document: Any, expect: Expectation) -> Sequence[Any]:
    """The posts of a document: itself, the list that it wraps, or the rows of a table that pandas wrote."""
    if isinstance(document, list):
        return document
    if not isinstance(document, dict):
        return [document]
    if any(roles_of(name).get("body") == 0 and isinstance(value, str) for name, value in document.items()):
        return [document]
    if rows := _pandas_rows(document, expect):
        return rows
    lists = list(_lists_in(document, 1))
    items = max(lists, key=lambda found: (_holds_text(found[:20], expect, 1), len(found)), default=None)
    if items is None or (not _holds_text(items[:20], expect, 1) and items and _holds_text([document], expect, 1)):
        return [document] if document else []
    user = document.get("user")  # crawlers of one account name it once, beside its posts
    return [{"user": user} | item if user and isinstance(item, dict) else item for item in items]


def _pandas_rows(document: dict[str, Any], expect: Expectation) -> list[dict[str, Any]]:
    names, rows = document.get("columns"), document.get("data")
    if isinstance(names, list) and isinstance(rows, list) and all(isinstance(row, list) for row in rows):
        return [dict(zip(map(str, names), row, strict=False)) for row in rows]
    columns = list(document.values())
    if any(map(expect.is_essential, document)) and all(isinstance(column, dict) for column in columns):
        if all(column.keys() == columns[0].keys() for column in columns) and all(map(str.isdecimal, columns[0])):
            return [{name: column[row] for name, column in document.items()} for row in columns[0]]
    return []


def _lists_in(node: dict[str, Any], depth: int) -> Iterator[list[Any]]:
    values = list(node.values())
    if len(values) > 1 and all(isinstance(value, dict) for value in values) and all(map(_is_id, node)):
        yield values
        return
    for name, value in node.items():
        if isinstance(value, list) and (name == "texts" or all(isinstance(item, dict) for item in value[:1])):
            yield value
        elif isinstance(value, dict) and depth < MAX_DEPTH:
            yield from _lists_in(value, depth + 1)


def _is_id(name: str) -> bool:
    return any(map(str.isdecimal, name))


def _holds_text(items: list[Any], expect: Expectation, depth: int) -> bool:
    for item in items:
        if isinstance(item, str):
            return depth == 1
        if isinstance(item, dict):
            if any(isinstance(value, str) and expect.is_essential(name) for name, value in item.items()):
                return True
            if depth < 3 and _holds_text([v for v in item.values() if isinstance(v, dict)], expect, depth + 1):
                return True
    return False
