"""Excel and WPS workbooks."""

import io
import zipfile
from collections.abc import Iterator, Sequence
from typing import Any

from django.utils.translation import gettext as _

from monitoring.reading.blocks import Block
from monitoring.reading.errors import ReadError
from monitoring.reading.grid import Grid
from monitoring.reading.headers import Expectation
from monitoring.reading.limits import BLOCK_ROWS, MAX_DOCUMENT_BYTES
from monitoring.reading.streams import Stream, check_size

ZIP = b"PK\x03\x04"
OLE = b"\xd0\xcf\x11\xe0"


class Workbook:
    """The sheets that hold what the caller expects, one after another. Covers and summaries are left out."""

    def __init__(self, stream: Stream, expect: Expectation) -> None:
        sheets = [blocks for rows in _read_sheets(stream) if (blocks := list(_blocks(rows, expect)))]
        wanted = [sheet for sheet in sheets if any(map(expect.is_essential, sheet[0].headers))]
        if sheets and not wanted:
            wanted = [max(sheets, key=lambda sheet: sum(len(block.lines) * len(block.columns) for block in sheet))]
        shapes = {tuple(sheet[0].headers) for sheet in wanted}
        self._blocks = [block for sheet in sheets if tuple(sheet[0].headers) in shapes for block in sheet]
        self.progress = 0.0

    def blocks(self) -> Iterator[Block]:
        for number, block in enumerate(self._blocks, 1):
            self.progress = number / len(self._blocks)
            yield block


def _blocks(rows: Sequence[Sequence[Any]], expect: Expectation) -> Iterator[Block]:
    grid = Grid("sheet", expect)
    for start in range(0, len(rows), BLOCK_ROWS):
        run = rows[start : start + BLOCK_ROWS]
        yield from grid.blocks(run, range(start + 1, start + len(run) + 1))


def _read_sheets(stream: Stream) -> Iterator[Sequence[Sequence[Any]]]:
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

    data = stream.read_bytes(MAX_DOCUMENT_BYTES)
    try:
        if data.startswith(ZIP):
            _check_package(data)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            for sheet in book.sheets_metadata:
                if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible:
                    yield book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(skip_empty_area=False)
    except PasswordError:
        raise ReadError(_("The workbook has a password; save a copy without one.")) from None
    except (CalamineError, zipfile.BadZipFile):
        raise ReadError(_("The file is a damaged workbook, or an Office document of another kind.")) from None


def _check_package(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        names = package.namelist()
        if any(name.startswith(("word/", "ppt/")) for name in names):
            raise ReadError(_("This is a Word or PowerPoint document; copy its text and paste it instead."))
        if not any(name.startswith("xl/") or name == "content.xml" for name in names):
            raise ReadError(_("This is an archive; unpack it and choose the files inside."))
        check_size(sum(entry.file_size for entry in package.infolist()), MAX_DOCUMENT_BYTES)
