"""Decides whether an event is about us. It goes by the event's card, so a manager's correction of a name holds here."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from mlcore.text import fold
from monitoring.events.choices import PersonRole, Reason
from monitoring.events.models import Event, Mention
from monitoring.watchlists import current
from monitoring.watchlists.models import Hit, Sort

if TYPE_CHECKING:
    from monitoring.watchlists.watchlist import Watchlist


def _terms(watch: "Watchlist", mentions: Sequence[Mention]) -> tuple[set[str], set[str]]:
    """The watched terms in the event's passages, and those of them that reading took for no part of any name."""
    passages = [mention.post.text[mention.item["start"] : mention.item["end"]] for mention in mentions]
    present, unread = set(), set()
    for index, found in watch.scanner.scan(passages).items():
        items = [item for item in (mentions[index].item, mentions[index].as_read) if item]
        names = [person["name"] for item in items for person in item["persons"]]
        read = fold("\n".join(names + [org["text"] for item in items for org in item["institutions"]]))
        terms = {each.term for each in found}
        present |= terms
        unread |= {term for term in terms if term not in read}
    return present, unread


def _matches(watch: "Watchlist", event: Event, mentions: Sequence[Mention]) -> dict[Sort, set[str]]:
    present, unread = _terms(watch, mentions)
    parents = {org["name"] or org["text"]: org["parent"] for one in mentions for org in one.item["institutions"]}
    named = [party["name"] for party in event.card["institutions"]]
    ours = {name for name in named if watch.is_ours(name, parents.get(name)) or watch.may_be_ours(name, named)}
    missed = {watch.own[term] for term in unread if term in watch.own and len(term) > 3}
    concerned = ours.intersection(event.concerned) if event.concerned else missed

    roles = {fold(party["name"]): party["role"] for party in event.card["persons"]}
    roles = {term: PersonRole.MENTIONED for term in unread if len(term) > 2} | roles
    if concerned:
        staff = {name for name, role in roles.items() if role != PersonRole.REPORTER}
    elif ours or missed:  # as when someone who has since joined us is accused over work done elsewhere
        staff = {name for name, role in roles.items() if role == PersonRole.ACCUSED}
    elif any(map(watch.is_employer, event.concerned)):  # a namesake at another institution
        staff = set()
    else:
        wanted = PersonRole.ACCUSED if event.accused else PersonRole.MENTIONED
        staff = {name for name, role in roles.items() if role == wanted} - watch.common
    return {
        Sort.INSTITUTION: concerned,
        Sort.PERSON: {watch.people[name] for name in staff if name in watch.people},
        Sort.KEYWORD: {watch.keywords[term] for term in present if term in watch.keywords},
    }


def mark(event: Event, mentions: Sequence[Mention]) -> None:
    """Set `about_us`, without saving, and record why. A keyword alone does not make an event ours."""
    if not (watch := current.watchlist()):
        return
    matches = _matches(watch, event, mentions)
    if any(matches.values()):
        ruling = event.decisions.rulings().order_by("pk").last()
        if ruling and ruling.reason == Reason.NOT_OURS:
            matches[Sort.INSTITUTION] = matches[Sort.PERSON] = set()
    event.about_us = bool(matches[Sort.INSTITUTION] or matches[Sort.PERSON])
    Hit.objects.filter(event=event).delete()
    Hit.objects.bulk_create(Hit(event=event, sort=sort, name=name) for sort in Sort for name in sorted(matches[sort]))
