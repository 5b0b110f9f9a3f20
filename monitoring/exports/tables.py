"""Any table as CSV or xlsx, in flat memory. Text stays text: no cell becomes a formula."""

import csv
import io
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import IO, Any

from django.http import FileResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header

from monitoring.core.database import chunks
from monitoring.reading import guard_cell

XLSX_ROWS = 1_048_575

Rows = Iterable[Sequence[Any]]


def csv_bytes(header: Sequence[str], rows: Rows) -> Iterator[bytes]:
    yield "\ufeff".encode()  # without it Excel misreads Chinese
    for chunk in chunks(chain([header], rows), 2000):
        text = io.StringIO()
        csv.writer(text).writerows(
            [guard_cell(cell) if isinstance(cell, str) else cell for cell in row] for row in chunk
        )
        yield text.getvalue().encode()


def write_xlsx(file: IO[bytes], header: Sequence[str], rows: Rows) -> None:
    """Rows that one sheet cannot hold go on to the next."""
    import xlsxwriter

    with xlsxwriter.Workbook(file, {"constant_memory": True, "use_zip64": True}) as book:
        bold = book.add_format({"bold": True})

        def new_sheet() -> Any:
            sheet = book.add_worksheet()
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, len(header) - 1, 20)
            sheet.write_row(0, 0, header, bold)
            return sheet

        sheet, line = new_sheet(), 0
        for row in rows:
            if line == XLSX_ROWS:
                sheet, line = new_sheet(), 0
            line += 1
            for column, cell in enumerate(row):
                if cell is not None:
                    (sheet.write_string if isinstance(cell, str) else sheet.write)(line, column, cell)


def download(name: str, content: Iterable[bytes], content_type: str) -> StreamingHttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=name)
    return StreamingHttpResponse(content, content_type=content_type, headers={"Content-Disposition": disposition})


def csv_download(name: str, header: Sequence[str], rows: Rows) -> StreamingHttpResponse:
    return download(name, csv_bytes(header, rows), "text/csv; charset=utf-8")


def xlsx_download(name: str, header: Sequence[str], rows: Rows) -> FileResponse:
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    write_xlsx(file, header, rows)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=name)
