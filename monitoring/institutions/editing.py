"""Admins' edits of the directory and the user dictionary. Each has the flagged posts read again in the background."""

from collections.abc import Iterable
from dataclasses import replace

from django.db import transaction
from django.utils.translation import gettext as _

from mlcore.names import Institution
from monitoring.accounts.models import User
from monitoring.core import preferences
from monitoring.core.errors import PortalError
from monitoring.institutions.models import Entry
from monitoring.institutions.vocabulary import directory, entries, lineage, new_edition
from monitoring.jobs.services import enqueue_once


def row_of(institution: Institution) -> dict[str, object]:
    return {
        "aliases": list(institution.aliases),
        "parent": institution.parent or "",
        "city": institution.city,
        "kind": institution.kind,
    }


@transaction.atomic
def publish(user: User | None) -> None:
    new_edition()
    enqueue_once("reread", user=user)


def _put(institution: Institution, user: User, *, hidden: bool = False) -> None:
    values = row_of(institution) | {"hidden": hidden, "changed_by": user}
    Entry.objects.update_or_create(source=Entry.Source.ADMIN, name=institution.name, defaults=values)


def _listed(name: str) -> Institution:
    if name not in (known := entries()):
        raise PortalError(_("“%(name)s” is not in the directory.") % {"name": name})
    return known[name]


def save(institution: Institution, user: User, *, was: str = "") -> None:
    """Add an institution, or change the one that `was` so named. A former name stays as an alias."""
    known, name = entries(), institution.name
    if name != was and name in known:
        raise PortalError(_("“%(name)s” is in the directory already.") % {"name": name})
    if institution.parent:
        parent = _listed(directory().resolve(institution.parent) or institution.parent).name
        if {name, was} & set(lineage(parent, known)):
            raise PortalError(_("An institution cannot be under itself."))
        institution = replace(institution, parent=parent)
    with transaction.atomic():
        if was and was != name:
            _put(_listed(was), user, hidden=True)
            institution = replace(institution, aliases=tuple(dict.fromkeys([*institution.aliases, was])))
            for unit in (entry for entry in known.values() if entry.parent == was):
                _put(replace(unit, parent=name), user)
        _put(institution, user)
        publish(user)


@transaction.atomic
def hide(name: str, user: User) -> None:
    """Posts may still name it, but are no longer linked to it."""
    _put(_listed(name), user, hidden=True)
    publish(user)


@transaction.atomic
def show(name: str, user: User) -> None:
    if Entry.objects.filter(name=name, hidden=True).update(hidden=False, changed_by=user):
        publish(user)


@transaction.atomic
def revert(name: str, user: User) -> None:
    """Drop an admin's entry, which leaves the shipped or imported one, if there is any."""
    if Entry.objects.filter(source=Entry.Source.ADMIN, name=name).delete()[0]:
        publish(user)


@transaction.atomic
def drop_register(source: Entry.Source, user: User) -> None:
    if Entry.objects.filter(source=source).exclude(source=Entry.Source.ADMIN).delete()[0]:
        publish(user)


@transaction.atomic
def set_user_words(words: Iterable[str], user: User) -> None:
    preferences.put("user_words", list(dict.fromkeys(words)))
    publish(user)
