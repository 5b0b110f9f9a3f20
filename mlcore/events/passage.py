"""Reading one post whose names are already known."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from mlcore.events import roles
from mlcore.events.items import Subject, about_research, split
from mlcore.events.kinds import kind_of
from mlcore.events.linear import Models
from mlcore.events.records import Item, Org, Person, Reading
from mlcore.events.stages import stage_of
from mlcore.events.topic import is_good_news
from mlcore.text import Span, fold

_PLACEHOLDERS = {"PER": "○", "ORG": "◎"}


class Name(NamedTuple):
    """One occurrence of a name. `type` is PER, ORG or LOC; `linked` and `parent` are the directory's names."""

    start: int
    end: int
    type: str
    linked: str | None = None
    parent: str | None = None


def read_items(text: str, names: Sequence[Name], models: Models) -> list[Item]:
    """The cases of a post, as yet without keywords. `names` are in order and do not overlap."""
    folded = fold(text)
    whole = Span(0, len(text))
    shape, parts = _roles(folded, whole, names, models)
    subjects = [
        Subject(name.start, name.parent or name.linked or folded[name.start : name.end], part)
        for name, part in zip(names, parts, strict=True)
        if name.type != "LOC"
    ]
    spans = split(text, folded, subjects)
    if spans == [whole]:
        return [_item(text, whole, names, shape, parts, models)]
    starts = [name.start for name in names]
    items = []
    for span in spans:
        inside = names[bisect_left(starts, span.start) : bisect_left(starts, span.end)]
        items.append(_item(text, span, inside, *_roles(folded, span, inside, models), models))
    return _with_shared_institution(items)


def whole_post(text: str, names: Sequence[Name], items: list[Item], keywords: list[str]) -> Reading:
    """The post's own lists hold every name in it; one that belongs to no item is only mentioned."""
    person_roles = defaultdict(set)
    for item in items:
        for person in item.persons:
            person_roles[person.name].add(person.role)
    concerned = {org.text for item in items for org in item.institutions if org.role == "concerned"}
    persons = dict.fromkeys(text[name.start : name.end] for name in names if name.type == "PER")
    orgs = {text[name.start : name.end]: name for name in names if name.type == "ORG"}
    return Reading(
        kind=next((item.kind for item in items if item.kind != "unspecified"), "unspecified"),
        stage=items[0].stage,
        persons=[Person(name, roles.settle(person_roles[name])) for name in persons],
        institutions=[
            Org(written, name.linked, "concerned" if written in concerned else "mentioned", name.parent)
            for written, name in orgs.items()
        ],
        keywords=keywords,
        items=items,
    )


def skeleton(folded: str, span: Span, names: Sequence[Name]) -> tuple[str, list[int]]:
    """The span with `○` for each person and `◎` for each institution, and where each name now stands.

    Patterns then need not know how long a name is, and cannot mistake a part of one for a cue.
    """
    pieces, places, done, length = [], [], span.start, 0
    for name in names:
        before = folded[done : name.start].replace("○", " ").replace("◎", " ")
        shown = _PLACEHOLDERS.get(name.type) or folded[name.start : name.end]
        pieces += [before, shown]
        places.append(length + len(before))
        done, length = name.end, length + len(before) + len(shown)
    return "".join([*pieces, folded[done : span.end].replace("○", " ").replace("◎", " ")]), places


def person_places(names: Sequence[Name], written: Sequence[str], places: Sequence[int]) -> dict[str, list[int]]:
    found = defaultdict(list)
    for name, word, at in zip(names, written, places, strict=True):
        if name.type == "PER":
            found[word].append(at)
    return found


def _roles(folded: str, span: Span, names: Sequence[Name], models: Models) -> tuple[str, list[str]]:
    """The skeleton, and the role of each name, the same at each of its occurrences."""
    shape, places = skeleton(folded, span, names)
    written = [folded[name.start : name.end] for name in names]
    persons = person_places(names, written, places)
    settled = roles.roles_of(shape, persons, models.role)
    bystanders = {at for word, found in persons.items() if settled[word] in ("victim", "reporter") for at in found}
    parts = [
        roles.org_role(name.linked or word, shape, at, bystanders) if name.type == "ORG" else settled.get(word, "")
        for name, word, at in zip(names, written, places, strict=True)
    ]
    return shape, parts


def _item(text: str, span: Span, names: Sequence[Name], shape: str, parts: list[str], models: Models) -> Item:
    persons: dict[str, Person] = {}
    orgs: dict[str, Org] = {}
    places = []
    for name, part in zip(names, parts, strict=True):
        written = text[name.start : name.end]
        if name.type == "PER":
            persons[written] = Person(written, roles.settle([part]))
        elif name.type == "LOC":
            # The tagger can take 博士论文, or a piece of an English title, for a place.
            places += [] if written.isascii() or about_research(written) else [written]
        elif written not in orgs or part == "concerned":
            orgs[written] = Org(written, name.linked, "concerned" if part == "concerned" else "mentioned", name.parent)
    kind, stage = kind_of(shape, models.kind), stage_of(shape, models.stage)
    if kind != "unspecified" and is_good_news(shape):
        kind = "unspecified"
    return Item(*span, kind, stage, [*persons.values()], [*orgs.values()], places=[*dict.fromkeys(places)])


def _with_shared_institution(items: list[Item]) -> list[Item]:
    """A university's notice on several of its own people names it once, in the heading."""
    heading = items[0]
    concerned = [org for org in heading.institutions if org.role == "concerned"]
    if heading.start or heading.persons or len({org.label for org in concerned}) != 1 or heading.stage != "finding":
        return items
    return [item if item.institutions else replace(item, institutions=concerned[:1]) for item in items]
