"""Any other spreadsheet, such as a staff roster, with the same care for encodings, separators and title rows."""

from collections.abc import Collection, Iterator
from pathlib import Path

from monitoring.reading.blocks import Source
from monitoring.reading.errors import EmptyFileError, ReadError
from monitoring.reading.formats import open_source
from monitoring.reading.headers import Expectation
from monitoring.reading.vocabulary import key


class Table:
    """Rows of text under named columns."""

    def __init__(self, source: Source, expected: Collection[str]) -> None:
        self._source = source
        self._spellings = {key(name): name for name in expected}
        first = next(source.blocks(), None)
        if first is None:
            raise EmptyFileError
        self.headers = self._respell(first.names)

    def rows(self) -> Iterator[tuple[int, dict[str, str]]]:
        """Each row's number in the file, and its trimmed cells by header. Blank rows are left out."""
        for block in self._source.blocks():
            if block.rejected:
                raise ReadError(block.rejected[0].reason)
            names = self._respell(block.names)
            for index, line in enumerate(block.lines):
                cells = [cell.strip() for cell in block.row(index)]
                if any(cells):
                    yield line, dict.fromkeys(self.headers, "") | dict(zip(names, cells, strict=True))

    def _respell(self, names: list[str]) -> list[str]:
        """A header typed as "姓 名" is given as the caller spells it, unless that would make two alike."""
        spelled = list(names)
        for index, name in enumerate(names):
            wanted = self._spellings.get(key(name))
            if wanted and wanted not in spelled:
                spelled[index] = wanted
        return spelled


def open_table(path: Path, name: str | None = None, expected: Collection[str] = ()) -> Table:
    """Open a table. The `expected` headers, of which it need hold only some, tell its header from title rows."""
    keys = {key(header) for header in expected}

    def is_expected(cell: str) -> bool:
        return key(cell) in keys

    return Table(open_source(path, name, Expectation(is_expected, is_expected, needs_header=True)), expected)
