"""Rows of cells to blocks of columns, less title rows, blank rows and the headers that later runs append."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import Any

from monitoring.reading.blocks import Block, Column, Origin, check_width
from monitoring.reading.headers import HEAD_ROWS, Expectation, Row, count_known, find_header, header_cells


class Grid:
    """Takes the rows of one file or sheet, a run at a time, and remembers the header that they stand under."""

    def __init__(self, origin: Origin, expect: Expectation) -> None:
        self._origin = origin
        self._expect = expect
        self._started = False
        self.headers: list[str] = []

    def blocks(self, rows: Sequence[Row], lines: Sequence[int]) -> Iterator[Block]:
        if not all(map(any, rows)):
            kept = [index for index, row in enumerate(rows) if any(row)]
            rows, lines = [rows[index] for index in kept], [lines[index] for index in kept]
        if not rows:
            return
        widths = list(map(len, rows))
        check_width(max(widths), lines[widths.index(max(widths))])
        start = 0
        if not self._started:
            self._started = True
            if (found := find_header(rows[:HEAD_ROWS], self._expect)) is not None:
                self.headers, start = header_cells(rows[found]), found + 1
        yield from self._sections(rows[start:], lines[start:])

    def _sections(self, rows: Sequence[Row], lines: Sequence[int]) -> Iterator[Block]:
        start, repeats = 0, set()
        for index in self._possible_headers(rows):
            cells = header_cells(rows[index])
            if _named(cells) == _named(self.headers):
                repeats.add(index)
            elif len(set(_named(cells)) & set(self.headers)) >= 2 and count_known(cells, self._expect) >= 2:
                yield from self._block(rows, lines, (i for i in range(start, index) if i not in repeats))
                self.headers, start = cells, index + 1
        if start or repeats:
            yield from self._block(rows, lines, (i for i in range(start, len(rows)) if i not in repeats))
        elif rows:
            yield self._transpose(rows, lines)

    def _possible_headers(self, rows: Sequence[Row]) -> list[int]:
        names = frozenset(_named(self.headers))
        return [index for index, row in enumerate(rows) if not names.isdisjoint(row)] if names else []

    def _block(self, rows: Sequence[Row], lines: Sequence[int], indexes: Iterable[int]) -> Iterator[Block]:
        if kept := list(indexes):
            yield self._transpose([rows[index] for index in kept], [lines[index] for index in kept])

    def _transpose(self, rows: Sequence[Row], lines: Sequence[int]) -> Block:
        columns: list[Column] = list(zip_longest(*rows, fillvalue=""))
        columns += [[""] * len(rows)] * (len(self.headers) - len(columns))
        headers = self.headers + [""] * (len(columns) - len(self.headers))
        return Block(headers, columns, lines, self._origin)


def _named(headers: Iterable[Any]) -> list[str]:
    return [header for header in headers if header]
