"""Mentions that are in an event, by a manager's choice or by mistake, but do not speak of its case."""

from collections.abc import Sequence

from mlcore.events.records import Mention
from mlcore.events.topic import is_aside, is_other_matter
from mlcore.events.wording import LEAD, weighted_terms
from mlcore.text import fold

_RULINGS = ("finding", "cleared")
_CHECKED = 20  # of each stage, from the start; a later stray decides nothing
_COMPARED = 100
_RARE = 5.0
_SHARED_TERMS = 2
_OLD_DAYS = 21


def strays(mentions: Sequence[Mention], order: Sequence[int]) -> set[int]:
    """The indexes of those that must not set the card's date, title, stage or timeline; never all of them."""
    if len(order) < 2:
        return set()
    by_stage: dict[str, list[int]] = {}
    for index in order:
        by_stage.setdefault(mentions[index].item.stage, []).append(index)
    checked = {index for indexes in by_stage.values() for index in indexes[:_CHECKED]}
    leads = {index: _unnamed(mentions[index]) for index in (*checked, *order[:: 1 + len(order) // _COMPARED])}
    asides = {index for index, lead in leads.items() if is_aside(lead) and mentions[index].item.stage != "cleared"}
    core = [index for index in order if index in leads and index not in asides]
    if not core:
        return set()
    terms = {
        index: {term for term, rarity in wording.items() if rarity >= _RARE}
        for index, wording in zip(leads, weighted_terms(list(leads.values())), strict=True)
    }

    def tied(index: int, others: Sequence[int], *, by_name: bool) -> bool:
        names = {person.name for other in others for person in mentions[other].item.persons} if by_name else set()
        shared = terms[index] & set().union(*(terms[other] for other in others))
        return len(shared) >= _SHARED_TERMS or any(person.name in names for person in mentions[index].item.persons)

    # Before the case broke, a post that names the same person is still only about that person.
    start = mentions[core[0]].day
    found = {
        index
        for index in asides
        if is_other_matter(leads[index]) or not tied(index, core, by_name=not 0 <= mentions[index].day < start)
    }
    # A ruling long before the allegation, with none of its people or words, closed some other case.
    opened = next((mentions[index].day for index in core if mentions[index].item.stage not in _RULINGS), -1)
    old = [index for index in core if 0 <= mentions[index].day < opened - _OLD_DAYS]
    later = core[len(old) :]
    if len(old) <= len(later):
        found.update(index for index in old if not tied(index, later, by_name=True))
    return found


def _unnamed(mention: Mention) -> str:
    item = mention.item
    lead = mention.text[item.start : min(item.end, item.start + 2 * LEAD)]
    names = [person.name for person in item.persons[:20]] + [org.text for org in item.institutions[:20]]
    for name in sorted(names, key=len, reverse=True):
        lead = lead.replace(name, " ")
    return fold(lead)
