"""Page and type after the custom of Chinese official documents, in fonts that every Chinese Windows has."""

from typing import Any, NamedTuple

from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH as Align
from docx.enum.text import WD_TAB_ALIGNMENT
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Mm, Pt, RGBColor

TEXT_WIDTH = Mm(156)
RED = "D40000"


class Look(NamedTuple):
    """Sizes are in points. With no `line`, the height follows the contents, as a chart needs."""

    font: str
    size: float
    line: float | None = None
    align: Align = Align.CENTER
    before: float = 0
    after: float = 0
    indent: bool = False
    bold: bool = False
    with_next: bool = False
    borders: str = ""
    colour: str = "000000"


_LOOKS = {
    "Normal": Look("仿宋", 16, align=Align.LEFT),
    "Body Text": Look("仿宋", 16, 28, Align.JUSTIFY, indent=True),
    "Handling": Look("黑体", 12, align=Align.LEFT),
    "Title": Look("宋体", 42, before=18, after=8, bold=True, colour=RED),
    "Issue": Look("楷体", 16, after=10),
    "Issuer": Look("仿宋", 14, align=Align.LEFT, after=16, borders="bottom"),
    "Subject": Look("宋体", 22, 32, before=6, after=12, bold=True, with_next=True),
    "Subtitle": Look("楷体", 16, 28, after=6),
    "Heading 1": Look("黑体", 16, 28, Align.LEFT, before=8, indent=True, with_next=True),
    "Heading 2": Look("楷体", 16, 28, Align.LEFT, indent=True, bold=True, with_next=True),
    "Notice": Look("楷体", 12, 20, Align.JUSTIFY, before=6, after=8, borders="top left bottom right"),
    "Caption": Look("黑体", 12, 20, before=4, after=6),
    "Figure": Look("宋体", 12, before=6, with_next=True),
    "Cell": Look("仿宋", 12, 18, before=2, after=2),
    "Closing": Look("仿宋", 14, 26, Align.LEFT, before=18, borders="top bottom"),
    "Footer": Look("宋体", 14),
}


def element(tag: str, attributes: str = "", inside: str = "") -> Any:
    return parse_xml(f"<w:{tag} {nsdecls('w')} {attributes}>{inside}</w:{tag}>")


def _apply(style: Any, look: Look, chinese: bool) -> None:
    """The template's own settings go first: its theme fonts would outrank any that are named."""
    style.element._remove_pPr()
    style.element._remove_rPr()
    properties, paragraph = style.element.get_or_add_pPr(), style.paragraph_format
    if look.borders:
        line = f'w:sz="18" w:color="{RED}"' if look.borders == "bottom" else 'w:sz="6" w:color="555555"'
        sides = "".join(f'<w:{side} w:val="single" w:space="4" {line}/>' for side in look.borders.split())
        properties.append(element("pBdr", inside=sides))
        paragraph.keep_together = True
    size = look.size if chinese else round(look.size * 0.7 + 1) if look.size < 40 else 26
    paragraph.alignment, paragraph.keep_with_next, paragraph.widow_control = look.align, look.with_next, True
    paragraph.space_before, paragraph.space_after = Pt(look.before), Pt(look.after if chinese else look.after + 4)
    paragraph.line_spacing = Pt(look.line) if look.line and chinese else 1.0
    paragraph.first_line_indent = Pt(2 * size * (look.indent and chinese))
    latin = 'w:ascii="Times New Roman" w:hAnsi="Times New Roman" w:cs="Times New Roman"'
    hint = 'w:hint="eastAsia"' * chinese  # or quotation marks are set in the Latin font
    style.element.get_or_add_rPr().append(element("rFonts", f'{latin} w:eastAsia="{look.font}" {hint}'))
    style.font.size, style.font.color.rgb = Pt(size), RGBColor.from_string(look.colour)
    style.font.bold = look.bold or (look.font == "黑体" and not chinese)
    style.element.rPr.append(element("lang", 'w:val="en-GB" w:eastAsia="zh-CN"'))


def set_up(document: Document, chinese: bool) -> None:
    page = document.sections[0]
    page.page_width, page.page_height, page.footer_distance = Mm(210), Mm(297), Mm(22)
    page.top_margin, page.bottom_margin, page.left_margin, page.right_margin = Mm(37), Mm(35), Mm(28), Mm(26)
    styles: Any = document.styles
    for name, look in _LOOKS.items():
        _apply(styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH), look, chinese)
    styles["Issuer"].paragraph_format.tab_stops.add_tab_stop(TEXT_WIDTH, WD_TAB_ALIGNMENT.RIGHT)
    styles["Closing"].paragraph_format.tab_stops.add_tab_stop(TEXT_WIDTH, WD_TAB_ALIGNMENT.RIGHT)
    for level in (1, 2):
        styles[f"Heading {level}"].element.pPr.append(element("outlineLvl", f'w:val="{level - 1}"'))
    settings = document.settings.element
    for mode in settings.xpath("//w:compatSetting[@w:name='compatibilityMode']"):
        mode.set(f"{{{mode.nsmap['w']}}}val", "15")
    for language in settings.xpath("//w:themeFontLang"):
        language.set(f"{{{language.nsmap['w']}}}eastAsia", "zh-CN")
