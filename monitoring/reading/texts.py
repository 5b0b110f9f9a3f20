"""A post's text, from one column or from a title, an excerpt and a body."""

import re
from collections.abc import Sequence
from typing import Any

from monitoring.reading.cells import NULL_WORDS, as_text
from monitoring.reading.limits import MAX_TEXT_LENGTH
from monitoring.reading.markup import strip_markup

#: A table's own furniture, where the text is its first column: a row of totals, or a chat tool's code fence.
_NO_TEXT = NULL_WORDS | {"合计", "总计", "Total", "TOTAL", "```", "```csv"}
#: Excerpts differ from their body in spacing, a closing ellipsis and placeholders for pictures.
_DECORATION = re.compile(r"\[(?:图片|视频)\]|[\W_]+")


def plain_texts(column: Sequence[Any]) -> tuple[list[str], str]:
    """A column as storable strings, and all of them joined, so that one search can answer for the whole column."""
    try:
        joined = "".join(column)
        joined.encode("utf-16-le")  # fails on half a surrogate pair
        if "\0" not in joined:
            return list(column), joined
    except (TypeError, UnicodeEncodeError):
        pass
    texts = [_text_of(value) for value in column]
    return texts, "".join(texts)


def clean_texts(column: Sequence[Any], *, has_null_words: bool) -> list[str]:
    """Texts less their markup; empty where a cell holds nothing."""
    texts, joined = plain_texts(column)
    if "<" in joined or "&" in joined:
        texts = [strip_markup(text) if "<" in text or "&" in text else text for text in texts]
    if has_null_words and not _NO_TEXT.isdisjoint(texts):
        texts = ["" if text in _NO_TEXT else text for text in texts]
    return ["" if text.isspace() else text for text in texts] if any(map(str.isspace, texts)) else texts


def join_parts(parts: Sequence[str]) -> str:
    """The parts on lines of their own, less any that another already holds."""
    present = [part for part in dict.fromkeys(parts) if part]
    if len(present) > 1 and max(map(len, present)) <= MAX_TEXT_LENGTH:
        for part in sorted(present, key=len):
            if any(other is not part and _holds(other, part) for other in present):
                present.remove(part)
    return "\n".join(present)


def _holds(body: str, part: str) -> bool:
    if part in body:
        return True
    words = _DECORATION.sub("", part)
    # An excerpt comes from the start, so a long body need not be squeezed to its end.
    return bool(words) and words in _DECORATION.sub("", body[: 4 * len(part) + 200])


def _text_of(value: Any) -> str:
    if isinstance(value, list):  # scrapers keep a post as the text nodes that they matched
        return "\n".join(as_text(item) for item in value if isinstance(item, str))
    return "" if isinstance(value, dict | bool) else as_text(value)
