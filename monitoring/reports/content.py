"""What a report says, whichever way it is shown. It is stored as JSON.

Text that came from outside the office is never written into a block. The block holds a mark, and `Document.shown`
puts the quotation there: masked, with names, or withheld because its post has since been restricted or removed.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, ClassVar, Literal

_MARK = re.compile("\x02(\\d+)\x03")
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f\u200b-\u200f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)


def mark(index: int) -> str:
    return f"\x02{index}\x03"


def printable(text: str) -> str:
    """One line, without the characters that XML forbids or that hide inside a name."""
    return " ".join(_UNPRINTABLE.sub("", text).split())


@dataclass(frozen=True)
class Heading:
    type: ClassVar = "heading"
    text: str
    level: int = 1


@dataclass(frozen=True)
class Paragraph:
    """`lead` opens it in bold."""

    type: ClassVar = "paragraph"
    text: str
    lead: str = ""


@dataclass(frozen=True)
class Notice:
    """Set apart in a frame, so that a hurried reader cannot miss it."""

    type: ClassVar = "notice"
    text: str
    lead: str = ""


@dataclass(frozen=True)
class Table:
    """Column number `prose` holds sentences, and takes the width that the others leave."""

    type: ClassVar = "table"
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    prose: int


@dataclass(frozen=True)
class Chart:
    type: ClassVar = "chart"
    caption: str
    shape: Literal["columns", "bars"]
    unit: str
    labels: Sequence[str]
    values: Sequence[int]
    colours: Sequence[str]

    @property
    def label_step(self) -> int:
        """Of many columns, only every so many are labelled."""
        return -(-len(self.values) // 8)

    @property
    def shows_values(self) -> bool:
        return len(self.values) <= 16


Block = Heading | Paragraph | Notice | Table | Chart
_BLOCKS: dict[str, Any] = {block.type: block for block in (Heading, Paragraph, Notice, Table, Chart)}


@dataclass(frozen=True)
class Quotation:
    """`otherwise` stands in for it once its post is restricted or removed."""

    masked: str
    named: str
    post: int | None = None
    otherwise: str = ""


@dataclass(frozen=True)
class Document:
    language: str
    masthead: str
    issue: str
    issuer: str
    date: str
    handling: str
    title: str
    subtitle: str
    blocks: list[Block]
    closing: list[str]
    quotations: list[Quotation] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"blocks": [{"type": block.type, **asdict(block)} for block in self.blocks]}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Document":
        blocks = [_BLOCKS[each["type"]](**{k: v for k, v in each.items() if k != "type"}) for each in data["blocks"]]
        quotations = [Quotation(**each) for each in data["quotations"]]
        return cls(**{**data, "blocks": blocks, "quotations": quotations})

    def shown(self, *, named: bool, withheld: Collection[int]) -> "Document":
        """With its quotations in place, and nothing left of those that were not chosen."""
        texts = [q.otherwise if q.post in withheld else q.named if named else q.masked for q in self.quotations]

        def filled(value: Any) -> Any:
            if isinstance(value, str):
                return _MARK.sub(lambda found: filled(texts[int(found[1])]), value)
            if isinstance(value, dict):
                return {key: filled(each) for key, each in value.items()}
            return [filled(each) for each in value] if isinstance(value, list | tuple) else value

        return self.from_json(filled(self.to_json() | {"quotations": []}))
