"""An event's card as it is stored: mlcore's, with post ids and the managers' corrections."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from mlcore import events as ml
from mlcore.events.card import MAX_KEYWORDS, Card, Fact, Party, summarise
from mlcore.names import is_masked
from mlcore.text import fold
from monitoring.events.choices import InstitutionRole, PersonRole
from monitoring.events.corrections import INSTITUTION, Action, Standing

CLOUD_WORDS = 50
_SLOTS = ("when", "where", "who", "what", "why", "how")
_QUOTED = ("what", "why", "how")


def _with_set_roles(card: Card, standing: Standing) -> Card:
    """An institution that a manager says is concerned is so, however few posts name it."""
    roles = {fix.new: fix.role for fix in standing.fixes.values() if fix.type == INSTITUTION and fix.role}
    parties = [replace(party, role=roles.get(party.name, party.role)) for party in card.institutions]
    parties.sort(key=lambda party: InstitutionRole.values.index(party.role))
    facts = dict(card.facts)
    if parties and parties[0].role == InstitutionRole.CONCERNED:
        facts["where"] = Fact(parties[0].name, parties[0].mention)
    return replace(card, institutions=parties, facts={slot: facts[slot] for slot in _SLOTS if slot in facts})


def _respelt(card: Card, mentions: Sequence[ml.Mention], standing: Standing) -> Card:
    names = {party.name for party in card.persons + card.institutions}
    names |= {org.text for mention in mentions for org in mention.item.institutions}
    facts = {
        slot: replace(fact, text=standing.respelt(fact.text, names)) if slot in _QUOTED else fact
        for slot, fact in card.facts.items()
    }
    timeline = [replace(step, text=standing.respelt(step.text, names)) for step in card.timeline]
    return replace(card, title=standing.respelt(card.title, names), facts=facts, timeline=timeline)


def card_of(mentions: Sequence[ml.Mention], standing: Standing) -> Card:
    card = summarise(mentions)
    if standing.fixes:
        card = _respelt(_with_set_roles(card, standing), mentions, standing)
    return replace(card, title=standing.chosen(Action.TITLE) or card.title)


def _topics(card: Card, mentions: Sequence[ml.Mention]) -> list[tuple[str, int]]:
    """Keywords with their counts, less the names: as a keyword, a bystander would slip into graphs and reports."""
    written = {person.name for mention in mentions for person in mention.item.persons}
    persons = set(map(fold, written.union(party.name for party in card.persons)))
    orgs = {name for mention in mentions for org in mention.item.institutions for name in (org.text, org.label)}
    counts = Counter(word for mention in mentions for word in mention.item.keywords)
    pieces = fold("\n".join(persons | orgs))
    topics = (
        (word, count)
        for word, count in counts.most_common(CLOUD_WORDS * 4)
        if (folded := fold(word)) not in pieces and not any(name in folded for name in persons)
    )
    return list(topics)[:CLOUD_WORDS]


def as_json(card: Card, mentions: Sequence[ml.Mention], post_ids: Sequence[int], standing: Standing) -> dict[str, Any]:
    def with_post(part: Any) -> dict[str, Any]:
        plain = asdict(part)
        return {"post": post_ids[plain.pop("mention")], **plain}

    def party(part: Party) -> dict[str, Any]:
        return with_post(part) | ({"corrected": True} if part.name in corrected else {})

    topics, corrected = _topics(card, mentions), {fix.new for fix in standing.fixes.values()}
    return {
        "keywords": [word for word, _count in topics[:MAX_KEYWORDS]],
        "keyword_counts": [list(pair) for pair in topics],
        "facts": [{"slot": slot, **with_post(fact)} for slot, fact in card.facts.items()],
        "timeline": list(map(with_post, card.timeline)),
        "persons": list(map(party, card.persons)),
        "institutions": list(map(party, card.institutions)),
    }


def terms(card: dict[str, Any]) -> str:
    """What an event is found and compared by. A masked name is left out, so that two 王某 never link events."""
    accused = [p["name"] for p in card["persons"] if p["role"] == PersonRole.ACCUSED and not is_masked(p["name"])]
    concerned = [party["name"] for party in card["institutions"] if party["role"] == InstitutionRole.CONCERNED]
    return "\n".join([*accused, *concerned, *card["keywords"][:10]])
