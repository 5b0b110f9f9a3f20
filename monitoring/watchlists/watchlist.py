"""The watchlist, ready for matching. Its keys are folded, so script, case and width do not matter."""

from collections.abc import Iterable

from mlcore.names import Directory, Institution
from mlcore.names.directory import is_hospital
from mlcore.text import fold
from monitoring.watchlists.models import Sort, Watched
from monitoring.watchlists.scanner import Scanner

_OVERSEERS = ("government", "funder", "society")
_OVERSEER_ENDINGS = ("部", "厅", "局", "委", "会", "政府")


class Watchlist:
    def __init__(self, rows: Iterable[Watched], family: Iterable[Institution], directory: Directory) -> None:
        """`family` is the directory's entries for our institution and the hospitals and schools under it."""
        keyed, family = [(fold(row.name), row) for row in rows], list(family)
        self.directory = directory
        self.keywords = {key: row.name for key, row in keyed if row.sort == Sort.KEYWORD}
        self.people = {key: row.name for key, row in keyed if row.sort == Sort.PERSON}
        self.common = {key for key, row in keyed if row.common}
        self.own = {key: row.name for key, row in keyed if row.sort == Sort.INSTITUTION}
        self.own |= {fold(entry.name): entry.name for entry in family}
        aliases = {fold(alias) for entry in family for alias in entry.aliases}
        # The directory derives 华中师大 from 华中师范大学 by rule. All such forms begin 华中师.
        self.spellings = {*self.own, *aliases, *(name[:-3] for name in self.own if len(name) > 5)}
        self.scanner = Scanner([*self.spellings, *self.people, *self.keywords])

    def is_ours(self, name: str, parent: str | None = None) -> bool:
        """Whether an institution, under its official name or else as written, is ours or belongs to ours."""
        key = fold(name)
        if key in self.own or fold(parent or "") in self.own:
            return True
        unlisted_unit = self.directory.get(name) is None and is_hospital(key)
        return unlisted_unit and any(len(own) > 3 and key.startswith(own) for own in self.own)

    def is_employer(self, name: str) -> bool:
        """A ministry or funder that speaks of someone says nothing of where they work."""
        entry = self.directory.get(name)
        return entry.kind not in _OVERSEERS if entry else not name.endswith(_OVERSEER_ENDINGS)

    def may_be_ours(self, written: str, beside: Iterable[str]) -> bool:
        """A short name that several share, such as 南大, is ours unless one of the others is named beside it."""
        meanings = self.directory.meanings(written)
        others = {name for name in meanings if not self.is_ours(name)}
        return len(others) < len(meanings) and others.isdisjoint(beside)
