"""From flagged posts to events: `reading` a post, `grouping` mentions, and summing an event up as a `card`.

Only the records are imported here: the rest compiles many patterns, which most commands need not wait for.
"""

from mlcore.events.records import KINDS, STAGES, UNKNOWN_DAY, Item, Mention, Org, Person, Reading

__all__ = ["KINDS", "STAGES", "UNKNOWN_DAY", "Item", "Mention", "Org", "Person", "Reading"]
