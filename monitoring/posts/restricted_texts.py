"""Remembers restricted texts, by length and hash, so that one is restricted again whenever it arrives."""

import hashlib
from collections.abc import Sequence

from monitoring.core import preferences

_KEY = "restricted_texts"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def note(text: str, restricted: bool) -> None:
    """Call it inside `storage.writing()`."""
    known = preferences.get(_KEY, {}) | {_digest(text): len(text)}
    if not restricted:
        del known[_digest(text)]
    preferences.put(_KEY, known)


def places_in(texts: Sequence[str]) -> set[int]:
    if not (known := preferences.get(_KEY)):
        return set()
    lengths = set(known.values())
    return {place for place, text in enumerate(texts) if len(text) in lengths and _digest(text) in known}
