"""The directory and segmenter in use. Each call costs one small query, by which every process follows an edit."""

import uuid
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from django.utils.translation import gettext as _

from mlcore.names import Directory, Institution, shipped_institutions
from mlcore.words import Segmenter
from monitoring.core import preferences
from monitoring.core.errors import PortalError
from monitoring.institutions.models import Entry


def edition() -> str:
    """Changes with every edit, and is empty before the first. Random, so that a restored backup fools no cache."""
    return str(preferences.get("vocabulary", ""))


def new_edition() -> None:
    """Call it in the transaction that makes the edit."""
    preferences.put("vocabulary", uuid.uuid4().hex)


def entries() -> dict[str, Institution]:
    """The directory's institutions, by official name. Do not change it."""
    return _entries(edition())


def directory() -> Directory:
    return _directory(edition())


def segmenter() -> Segmenter:
    return _segmenter(edition())


def official_name(written: str) -> str:
    """A name that the directory lacks stays as it is written."""
    meanings = directory().meanings(written)
    if len(meanings) > 1:
        names = {"name": written, "names": "、".join(meanings)}
        raise PortalError(_("“%(name)s” can mean %(names)s. Give the full name.") % names)
    return meanings[0] if meanings else written


def user_words() -> list[str]:
    return list(preferences.get("user_words", []))


def _stored(source: Entry.Source) -> Iterable[Institution]:
    rows = Entry.objects.filter(source=source).order_by("pk").values_list("name", "aliases", "parent", "city", "kind")
    return (Institution(name, tuple(aliases), parent or None, city, kind) for name, aliases, parent, city, kind in rows)


def _filled_in(known: Institution, more: Institution) -> Institution:
    aliases = tuple(dict.fromkeys(known.aliases + more.aliases))
    return replace(known, aliases=aliases, parent=known.parent or more.parent, city=known.city or more.city)


@lru_cache(maxsize=1)
def _entries(edition: str) -> dict[str, Institution]:
    """A register adds to the shipped directory and overrules none of it. An admin's entry replaces both."""
    found = {entry.name: entry for entry in reversed(shipped_institutions())}
    found = dict(reversed(found.items()))
    if not edition:
        return found
    for entry in _stored(Entry.Source.MINISTRY):
        found[entry.name] = _filled_in(found[entry.name], entry) if entry.name in found else entry
    # ROR lists some bodies under a former or English name, which would outrank the alias that it is here.
    owners = {alias: entry.name for entry in found.values() for alias in entry.aliases if alias not in found}
    for entry in _stored(Entry.Source.ROR):
        name = owners.get(entry.name, entry.name)
        if name in found:  # ROR's parents are often ministries, to which a university's events should not roll up
            found[name] = _filled_in(found[name], replace(entry, parent=None))
        else:
            aliases = tuple(alias for alias in entry.aliases if alias not in owners)
            found[name] = replace(entry, aliases=aliases, parent=owners.get(entry.parent or "", entry.parent))
    found |= {entry.name: entry for entry in _stored(Entry.Source.ADMIN)}
    for name in Entry.objects.filter(hidden=True).values_list("name", flat=True):
        found.pop(name, None)
    return {name: e if not e.parent or e.parent in found else replace(e, parent=None) for name, e in found.items()}


@lru_cache(maxsize=1)
def _directory(edition: str) -> Directory:
    return Directory(_entries(edition).values())


@lru_cache(maxsize=1)
def _segmenter(edition: str) -> Segmenter:
    return Segmenter(user_words() if edition else ())


def lineage(name: str, known: dict[str, Institution]) -> list[str]:
    """The name, its parent, and so on upwards. A register may hold a loop."""
    names = [name]
    while (entry := known.get(names[-1])) and entry.parent and entry.parent not in names:
        names.append(entry.parent)
    return names


def with_units(name: str) -> list[str]:
    """The name, and those of the listed hospitals, schools and institutes under it."""
    known = entries()
    return [name, *(e.name for e in known.values() if e.parent and name in lineage(e.name, known)[1:])]
