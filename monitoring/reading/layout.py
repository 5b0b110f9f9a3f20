"""Which columns hold which field of a post."""

from dataclasses import dataclass, field

FIELDS = ("text", "time", "id", "url", "author", "source", "reposts", "comments", "likes", "label")


@dataclass(slots=True)
class Layout:
    """Column indexes by field. Within one list, the first column that is filled counts, row by row."""

    #: The parts of the text (title, excerpt, body), to be joined.
    text: list[list[int]] = field(default_factory=list)
    #: The other fields, and the helpers "clock", "crawled", "bid" and "user_id".
    fields: dict[str, list[int]] = field(default_factory=dict)
    platform: str | None = None
    is_own_export: bool = False
    lists_profiles: bool = False

    def indexes(self, name: str) -> list[int]:
        if name == "text":
            return [index for part in self.text for index in part]
        return self.fields.get(name, []) + (self.fields.get("clock", []) if name == "time" else [])
