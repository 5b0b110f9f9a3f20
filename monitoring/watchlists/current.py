"""The watchlist in use. Every process follows an edit, at the cost of a small query."""

from functools import lru_cache
from typing import TYPE_CHECKING

from monitoring.core import preferences
from monitoring.institutions import vocabulary
from monitoring.watchlists.models import Sort, Watched

if TYPE_CHECKING:
    from monitoring.watchlists.watchlist import Watchlist

EDITION = "watchlist"


def edition() -> str:
    """Empty until the office first saves a watchlist."""
    return str(preferences.get(EDITION, ""))


def watchlist() -> "Watchlist | None":
    return _load(saved, vocabulary.edition()) if (saved := edition()) else None


@lru_cache(maxsize=1)
def _load(edition: str, vocabulary_edition: str) -> "Watchlist":
    from monitoring.watchlists.watchlist import Watchlist

    rows, known = list(Watched.objects.all()), vocabulary.entries()
    names = {name for row in rows if row.sort == Sort.INSTITUTION for name in vocabulary.with_units(row.name)}
    return Watchlist(rows, [known[name] for name in names if name in known], vocabulary.directory())
