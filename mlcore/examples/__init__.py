"""Fictional, model-written posts that the shipped models train on. README.md gives the file format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from mlcore.events import KINDS, STAGES

_MARK = re.compile(r"\{([AWRMO])\|([^{}|]+)\}")
_BROKEN_MARK = re.compile(r"\{[A-Z]\|")


class Mark(NamedTuple):
    """A name in the plain text: A accused, W accuser, R reporter, M merely mentioned, O institution."""

    start: int
    end: int
    code: str


@dataclass(frozen=True)
class Example:
    text: str
    label: bool
    kind: str | None
    stage: str | None
    language: str
    marks: list[Mark]


def strip_marks(marked: str) -> tuple[str, list[Mark]]:
    """The text without its `{A|name}` markup, and where each name stands in it."""
    marks, removed = [], 0
    for match in _MARK.finditer(marked):
        code, name = match.groups()
        start = match.start() - removed
        marks.append(Mark(start, start + len(name), code))
        removed += len(match[0]) - len(name)
    text = _MARK.sub(r"\2", marked)
    if _BROKEN_MARK.search(text):
        raise ValueError("a name mark is unclosed, nested or has an unknown code")
    return text, marks


def _positive(line: str) -> Example:
    kind, stage, marked = line.split("\t")
    if kind not in KINDS or stage not in STAGES:
        raise ValueError(f"unknown kind or stage: {kind}, {stage}")
    text, marks = strip_marks(marked)
    return Example(text, True, kind, stage, "zh", marks)


def _near_miss(line: str) -> Example:
    text, marks = strip_marks(line)
    return Example(text, False, None, None, "zh", marks)


def _english(line: str) -> Example:
    label, marked = line.split("\t")
    if label not in ("0", "1"):
        raise ValueError(f"the label must be 0 or 1, not {label}")
    text, marks = strip_marks(marked)
    return Example(text, label == "1", None, None, "en", marks)


def _lines(folder: Path) -> Iterator[tuple[str, str]]:
    for path in sorted(folder.glob("*.txt")):
        for number, line in enumerate(path.read_text(encoding="utf-8").split("\n"), 1):
            # "# " opens a comment, while a Weibo "#topic#" has no space after its sign.
            if line.strip() and not line.startswith("# "):
                yield f"{folder.name}/{path.name}:{number}", line.strip()


def load_examples(root: Path = Path(__file__).parent) -> list[Example]:
    """Every example under `root`, in a fixed order. A malformed line raises ValueError with its place."""
    examples = []
    for folder, parse in (("positives", _positive), ("near_misses", _near_miss), ("english", _english)):
        for place, line in _lines(root / folder):
            try:
                examples.append(parse(line))
            except ValueError as error:
                raise ValueError(f"{place}: {error}") from error
    return examples
