"""From flagged posts to events: reading a post, grouping mentions, and summing an event up."""

from mlcore.events.reading import read_posts
from mlcore.events.records import KINDS, STAGES, UNKNOWN_DAY, Item, Mention, Org, Person, Reading

__all__ = ["KINDS", "STAGES", "UNKNOWN_DAY", "Item", "Mention", "Org", "Person", "Reading", "read_posts"]
