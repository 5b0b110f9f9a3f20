"""What the reader hands on: posts as parallel lists, so that later steps can work on whole columns."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from itertools import compress
from typing import Any, NamedTuple, Self


class Rejected(NamedTuple):
    """A row that gives no post."""

    line: int
    reason: str
    row_text: str


@dataclass(slots=True)
class Batch:
    """Consecutive posts of a file. Every list but `rejected` has one item a post; a batch may hold no posts."""

    ids: list[str | None]
    texts: list[str]
    times: list[int | None]
    precisions: list[str | None]
    sources: list[str | None]
    urls: list[str | None]
    authors: list[str | None]
    reposts: list[int | None]
    comments: list[int | None]
    likes: list[int | None]
    labels: list[str | None]
    fingerprints: list[str | None]
    author_hashes: list[str | None]
    lines: list[int]
    rejected: list[Rejected] = field(default_factory=list)

    @classmethod
    def of_texts(cls, texts: list[str]) -> Self:
        """Posts of which only the text is known."""
        unknown: dict[str, Any] = {column.name: [None] * len(texts) for column in fields(cls)}
        unknown |= {"texts": texts, "lines": list(range(1, len(texts) + 1)), "rejected": []}
        return cls(**unknown)

    def __len__(self) -> int:
        return len(self.texts)

    def only(self, wanted: Sequence[bool]) -> Self:
        names = (column.name for column in fields(self) if column.name != "rejected")
        return replace(self, **{name: list(compress(getattr(self, name), wanted)) for name in names})

    def extend(self, other: "Batch") -> None:
        for column in fields(self):
            getattr(self, column.name).extend(getattr(other, column.name))
