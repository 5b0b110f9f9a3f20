"""Word's own charts, each with its workbook: they need no font or browser here, and the reader can edit them."""

import io
from collections.abc import Sequence
from typing import Any
from xml.sax.saxutils import escape, quoteattr

from docx.document import Document as Word
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Mm

from monitoring.exports.tables import write_xlsx
from monitoring.reports.content import Chart
from monitoring.reports.word.styles import TEXT_WIDTH


def _text(degrees: int = 0) -> str:
    font = '<a:defRPr sz="1000"><a:latin typeface="Times New Roman"/><a:ea typeface="宋体"/></a:defRPr>'
    paragraph = f'<a:p><a:pPr>{font}</a:pPr><a:endParaRPr lang="zh-CN"/></a:p>'
    return f'<c:txPr><a:bodyPr rot="{degrees * 60000}" vert="horz"/><a:lstStyle/>{paragraph}</c:txPr>'


def _set(**values: object) -> str:
    """Elements that hold only a value, in the order given. Word refuses any order but the schema's."""
    return "".join(f'<c:{tag} val="{value}"/>' for tag, value in values.items())


def _fill(colour: str) -> str:
    return f'<a:solidFill><a:srgbClr val="{colour.lstrip("#").upper()}"/></a:solidFill>'


def _line(colour: str) -> str:
    return f'<c:spPr><a:ln w="6350">{_fill(colour)}</a:ln></c:spPr>'


def _cells(sort: str, column: str, row: int, values: Sequence[object]) -> str:
    points = "".join(f'<c:pt idx="{at}"><c:v>{escape(str(value))}</c:v></c:pt>' for at, value in enumerate(values))
    cells = f"Sheet1!${column}${row}:${column}${row + len(values) - 1}"
    cache = f"<c:{sort}Cache>{_set(ptCount=len(values))}{points}</c:{sort}Cache>"
    return f"<c:{sort}Ref><c:f>{cells}</c:f>{cache}</c:{sort}Ref>"


def _series(chart: Chart) -> str:
    points = "".join(
        f"<c:dPt>{_set(idx=at, invertIfNegative=0, bubble3D=0)}<c:spPr>{_fill(colour)}</c:spPr></c:dPt>"
        for at, colour in enumerate(chart.colours)
        if colour != chart.colours[0]
    )
    shown = _set(
        showLegendKey=0, showVal=int(chart.shows_values), showCatName=0, showSerName=0, showPercent=0, showBubbleSize=0
    )
    return (
        f"<c:ser>{_set(idx=0, order=0)}<c:tx>{_cells('str', 'B', 1, [chart.unit])}</c:tx>"
        f"<c:spPr>{_fill(chart.colours[0])}</c:spPr>{_set(invertIfNegative=0)}{points}<c:dLbls>{shown}</c:dLbls>"
        f"<c:cat>{_cells('str', 'A', 2, chart.labels)}</c:cat>"
        f"<c:val>{_cells('num', 'B', 2, chart.values)}</c:val></c:ser>"
    )


def _axes(chart: Chart) -> str:
    """Where every bar carries its number, the scale is left out. Crowded labels slant, or LibreOffice breaks them."""
    bars, ticks = chart.shape == "bars", _set(majorTickMark="none", minorTickMark="none", tickLblPos="nextTo")
    slant = -45 if chart.label_step > 1 else 0
    grid = "" if chart.shows_values else f"<c:majorGridlines>{_line('E0E0E0')}</c:majorGridlines>"
    return (
        f"<c:catAx>{_set(axId=1)}<c:scaling>{_set(orientation='maxMin' if bars else 'minMax')}</c:scaling>"
        f"{_set(delete=0, axPos='l' if bars else 'b')}{ticks}{_line('888888')}{_text(slant)}"
        f"{_set(crossAx=2, crosses='autoZero', auto=0, tickLblSkip=chart.label_step)}</c:catAx>"
        f"<c:valAx>{_set(axId=2)}<c:scaling>{_set(orientation='minMax', min=0)}</c:scaling>"
        f"{_set(delete=int(chart.shows_values), axPos='t' if bars else 'l')}{grid}{ticks}"
        f"<c:spPr><a:ln><a:noFill/></a:ln></c:spPr>{_set(crossAx=1, crosses='autoZero', crossBetween='between')}"
        f"{_set(majorUnit=1) if max(chart.values) < 8 else ''}</c:valAx>"
    )


def _chart_xml(chart: Chart, workbook: str) -> bytes:
    style = _set(barDir="bar" if chart.shape == "bars" else "col", grouping="clustered", varyColors=0)
    plot = f"<c:barChart>{style}{_series(chart)}{_set(gapWidth=70, axId=1)}{_set(axId=2)}</c:barChart>"
    return (
        f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?><c:chartSpace {nsdecls("c", "a", "r")}>'
        f"{_set(roundedCorners=0)}<c:chart>{_set(autoTitleDeleted=1)}<c:plotArea><c:layout/>{plot}{_axes(chart)}"
        f"</c:plotArea>{_set(plotVisOnly=1)}</c:chart><c:spPr><a:noFill/><a:ln><a:noFill/></a:ln></c:spPr>{_text()}"
        f'<c:externalData r:id="{workbook}">{_set(autoUpdate=0)}</c:externalData></c:chartSpace>'
    ).encode()


def add(word: Word, chart: Chart) -> None:
    package: Any = word.part.package
    data = io.BytesIO()
    write_xlsx(data, [" ", chart.unit], zip(chart.labels, chart.values, strict=True))
    book = Part(package.next_partname("/word/embeddings/data%d.xlsx"), CONTENT_TYPE.SML_SHEET, data.getvalue(), package)
    part = Part(package.next_partname("/word/charts/chart%d.xml"), CONTENT_TYPE.DML_CHART, None, package)
    part._blob = _chart_xml(chart, part.relate_to(book, RELATIONSHIP_TYPE.PACKAGE))
    link, number = word.part.relate_to(part, RELATIONSHIP_TYPE.CHART), word.part.next_id
    height = Mm(8 + 7 * len(chart.values)) if chart.shape == "bars" else Mm(52)
    drawing = (
        f'<w:drawing {nsdecls("w", "wp", "a", "c", "r")}><wp:inline><wp:extent cx="{TEXT_WIDTH}" cy="{height}"/>'
        f'<wp:docPr id="{number}" name="Chart {number}" descr={quoteattr(chart.caption)}/><a:graphic>'
        '<a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/chart">'
        f'<c:chart r:id="{link}"/></a:graphicData></a:graphic></wp:inline></w:drawing>'
    )
    word.add_paragraph(style="Figure").add_run()._r.append(parse_xml(drawing))
