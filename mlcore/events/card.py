"""An event at a glance. Every `mention` below is an index into the mentions that were summed up."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Fact:
    """Words taken from a post. For `when` it is an ISO date."""

    text: str
    mention: int


@dataclass(frozen=True)
class Step:
    """A stage, from the first mention that reports it. `count` mentions do so in all."""

    stage: str
    day: int
    text: str
    mention: int
    count: int


@dataclass(frozen=True)
class Party:
    """A person or an institution, with the mention that best supports its role and the number that name it.

    `linked` says that `name` is a directory's name for an institution.
    """

    name: str
    role: str
    mention: int
    count: int
    linked: bool = False


@dataclass(frozen=True)
class Card:
    """`facts` holds those of when, where, who, what, why and how that some post gives, in that order."""

    title: str
    title_mention: int
    kind: str
    stage: str
    timeline: list[Step]
    persons: list[Party]
    institutions: list[Party]
    keywords: list[str]
    facts: dict[str, Fact]
