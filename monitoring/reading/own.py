"""The portal's own exports, which read back exactly as they were written."""

import re
from collections.abc import Collection

from monitoring.reading.blocks import Block
from monitoring.reading.texts import plain_texts

#: A spreadsheet would run these as a formula, or round them. The apostrophe is here so that it can be undone.
_UNSAFE = re.compile(r"[=+\-@\t\r']|[0-9]{12,}\Z")


def is_export(headers: Collection[str]) -> bool:
    return all(name in headers for name in ("text", "fingerprint", "time_precision"))


def guard_cell(text: str) -> str:
    """A CSV cell that Excel and WPS will show as text."""
    return "'" + text if _UNSAFE.match(text) else text


def unguard_cell(text: str) -> str:
    """The inverse of `guard_cell`."""
    return text.removeprefix("'")


def verbatim(block: Block, index: int) -> list[str]:
    """A column as it was exported. A text too long for a workbook's cell goes on in text_2, text_3, …"""
    texts, _joined = plain_texts(block.columns[index])
    if block.origin == "csv":
        return list(map(unguard_cell, texts))
    number = 2
    while (name := f"{block.headers[index]}_{number}") in block.headers:
        more, _joined = plain_texts(block.columns[block.headers.index(name)])
        texts = list(map(str.__add__, texts, more))
        number += 1
    return texts
