"""A name found in a text."""

from dataclasses import dataclass

from mlcore.names.tags import EntityType


@dataclass(frozen=True)
class Entity:
    start: int
    end: int
    type: EntityType
    text: str
    name: str | None = None  # For ORG, the directory's name; None where it is unknown or left open.
    parent: str | None = None  # For a hospital or institute, listed or not, the body that it belongs to.
