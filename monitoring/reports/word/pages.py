"""Writes a report's blocks into a Word document."""

import io
from datetime import datetime
from typing import Any

import docx
from docx.document import Document as Word
from docx.enum.table import WD_CELL_VERTICAL_ALIGNMENT, WD_TABLE_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.shared import Emu, Mm, Pt

from monitoring.reports.content import Block, Chart, Document, Heading, Notice, Paragraph, Table
from monitoring.reports.word import charts, styles
from monitoring.reports.word.styles import element


def _column_widths(table: Table) -> list[int]:
    """A Chinese character is two half-widths."""
    columns = zip(table.header, *table.rows, strict=True)
    widths = [Pt(6 * max(len(cell.encode("gb18030")) for cell in column)) + Mm(8) for column in columns]
    widths = [min(width, Mm(42)) for width in widths]
    widths[table.prose] += styles.TEXT_WIDTH - sum(widths)
    return widths


def _add_table(word: Word, table: Table) -> None:
    word.add_paragraph(table.caption, "Caption").paragraph_format.keep_with_next = True
    grid: Any = word.add_table(0, len(table.header), "Table Grid")
    grid.alignment, grid.autofit = WD_TABLE_ALIGNMENT.CENTER, False
    for column, width in zip(grid.columns, _column_widths(table), strict=True):
        column.width = Emu(width)
    for number, texts in enumerate([table.header, *table.rows]):
        row = grid.add_row()
        row._tr.get_or_add_trPr().extend([element("cantSplit"), *[element("tblHeader")] * (number == 0)])
        for place, (cell, text) in enumerate(zip(row.cells, texts, strict=True)):
            paragraph = cell.paragraphs[0]
            paragraph.style = "Cell"
            paragraph.add_run(text).bold = number == 0
            if number == 0:
                cell._tc.get_or_add_tcPr().append(element("shd", 'w:val="clear" w:color="auto" w:fill="F0F0F0"'))
                paragraph.paragraph_format.keep_with_next = True
            elif place == table.prose:
                paragraph.alignment = WD_ALIGN_PARAGRAPH.LEFT
            cell.vertical_alignment = WD_CELL_VERTICAL_ALIGNMENT.CENTER


def _add(word: Word, block: Block) -> None:
    match block:
        case Heading():
            word.add_paragraph(block.text, f"Heading {block.level}")
        case Paragraph() | Notice():
            paragraph = word.add_paragraph(style="Notice" if isinstance(block, Notice) else "Body Text")
            if block.lead:
                paragraph.add_run(block.lead).bold = True
            paragraph.add_run(block.text)
        case Table():
            _add_table(word, block)
        case Chart():
            charts.add(word, block)
            word.add_paragraph(block.caption, "Caption")


def _number_pages(word: Word) -> None:
    footer = word.sections[0].footer.paragraphs[0]
    footer.add_run("— ")
    footer._p.append(element("fldSimple", 'w:instr="PAGE"', "<w:r><w:t>1</w:t></w:r>"))
    footer.add_run(" —")


def _describe(word: Word, shown: Document, made_at: datetime) -> None:
    """The file's properties name the office, and no person. The library's template brings its own thumbnail."""
    about = word.core_properties
    about.title, about.author, about.last_modified_by = f"{shown.masthead} {shown.issue}", shown.issuer, shown.issuer
    about.created, about.modified, about.comments = made_at, made_at, ""
    relations = word.part.package.rels
    for key in [key for key, relation in relations.items() if relation.reltype == RELATIONSHIP_TYPE.THUMBNAIL]:
        del relations[key]


def as_docx(shown: Document, made_at: datetime) -> bytes:
    word = docx.Document()
    styles.set_up(word, chinese=shown.language.startswith("zh"))
    head = {
        "Handling": shown.handling,
        "Title": shown.masthead,
        "Issue": shown.issue,
        "Issuer": f"{shown.issuer}\t{shown.date}",
        "Subject": shown.title,
        "Subtitle": shown.subtitle,
    }
    for style, text in head.items():
        if text:
            word.add_paragraph(text, style)
    for block in shown.blocks:
        _add(word, block)
    word.paragraphs[-1].paragraph_format.keep_with_next = True  # the closing lines never stand alone on a page
    word.add_paragraph("\n".join([*shown.closing, head["Issuer"]]), "Closing")
    _number_pages(word)
    _describe(word, shown, made_at)
    file = io.BytesIO()
    word.save(file)
    return file.getvalue()
