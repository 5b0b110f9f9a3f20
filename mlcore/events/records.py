"""What is read from a post. The portal stores these as JSON, so they hold plain values only."""

from dataclasses import dataclass, field
from typing import Any, Self

KINDS = (
    "plagiarism",
    "fabrication",
    "paper_trade",
    "fraudulent_gain",
    "ethics",
    "authorship",
    "duplicate_publication",
    "other",
    "unspecified",
)
STAGES = ("allegation", "response", "inquiry", "finding", "cleared")
PERSON_ROLES = ("accused", "accuser", "reporter", "mentioned")
ORG_ROLES = ("concerned", "mentioned")
UNKNOWN_DAY = -1


@dataclass(frozen=True)
class Person:
    """A name exactly as written, and the part that the text gives it."""

    name: str
    role: str = "mentioned"


@dataclass(frozen=True)
class Org:
    """An institution as written. `name` and `parent` are the directory's, or None where it is unknown or left open."""

    text: str
    name: str | None = None
    role: str = "concerned"
    parent: str | None = None

    @property
    def label(self) -> str:
        return self.name or self.text


@dataclass(frozen=True)
class Item:
    """One case within a post: `text[start:end]`, with only the names that belong to it."""

    start: int
    end: int
    kind: str = "unspecified"
    stage: str = "allegation"
    persons: list[Person] = field(default_factory=list)
    institutions: list[Org] = field(default_factory=list)
    keywords: list[str] = field(default_factory=list)
    places: list[str] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        return _plain(self)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(**_with_names(data))


@dataclass(frozen=True)
class Reading:
    """A whole post. It has at least one item, and the first is the main one."""

    kind: str
    stage: str
    persons: list[Person]
    institutions: list[Org]
    keywords: list[str]
    items: list[Item]

    def to_json(self) -> dict[str, Any]:
        return {**_plain(self), "items": [item.to_json() for item in self.items]}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(**{**_with_names(data), "items": [Item.from_json(item) for item in data["items"]]})


@dataclass(frozen=True)
class Mention:
    """An item in its post. `text` is the whole post, and `day` a date's ordinal or `UNKNOWN_DAY`."""

    text: str
    day: int
    item: Item

    @property
    def passage(self) -> str:
        return self.text[self.item.start : self.item.end]


def _plain(record: Item | Reading) -> dict[str, Any]:
    return {
        **vars(record),
        "persons": [dict(vars(person)) for person in record.persons],
        "institutions": [dict(vars(org)) for org in record.institutions],
    }


def _with_names(data: dict[str, Any]) -> dict[str, Any]:
    return {
        **data,
        "persons": [Person(**person) for person in data["persons"]],
        "institutions": [Org(**org) for org in data["institutions"]],
    }
