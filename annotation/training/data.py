"""What a model is trained on, and what is held back to judge it.

Whole cases are held back, for good, so that every later version is judged on cases that it has not learnt. Scarce
labels are worth more as lessons than as judges: until there are enough for both, a model learns from all of them.
"""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from django.db.models.functions import Left

from annotation.models import Label, Settled, Value, Via
from annotation.sampling import random_ids, real_posts
from mlcore.classifiers.base import NEGATIVE, POSITIVE, UNLABELLED
from monitoring.core.database import among, chunks
from monitoring.events.models import Mention
from monitoring.posts.models import Post

HOLD_ONE_IN = 4
JUDGING_POSITIVES, JUDGING_CASES, LEARNING_POSITIVES = 15, 5, 50
"""The least that must be held back to tell two models apart, and the least that must be left to learn from."""
MAX_UNLABELLED, MAX_UNLABELLED_CHARACTERS = 100_000, 6_000_000
JUDGING_UNLABELLED = 5_000
_LABELLED_LEAD, _UNLABELLED_LEAD = 20_000, 2_000


class Row(NamedTuple):
    post: int
    text: str
    y: int
    case: Hashable = None


@dataclass(frozen=True)
class Data:
    """`held` is empty where the labels are too few. Each unlabelled row stands for `weight` stored posts."""

    labelled: list[Row]
    unlabelled: list[Row]
    weight: float
    held: list[Row]

    @property
    def rows(self) -> list[Row]:
        return self.labelled + self.unlabelled

    def fingerprint(self) -> str:
        digest = hashlib.sha256()
        for text, y in sorted((row.text, row.y) for row in self.rows):
            digest.update(f"{y}\0{text}\0".encode())
        return digest.hexdigest()

    def counts(self) -> dict[str, int]:
        return {
            "positives": _count(self.labelled, POSITIVE),
            "negatives": _count(self.labelled, NEGATIVE),
            "unlabelled": len(self.unlabelled),
            "held_positives": _count(self.held, POSITIVE),
            "held_negatives": _count(self.held, NEGATIVE),
            "held_unlabelled": _count(self.held, UNLABELLED),
        }


def _count(rows: Iterable[Row], y: int) -> int:
    return sum(row.y == y for row in rows)


def _labelled() -> list[Row]:
    """A post's case is its main event, or else its text. Copies of one text share a case."""
    lessons = Settled.objects.lessons().order_by("post__fingerprint")
    mentions = Mention.objects.filter(post__in=lessons.values("post"), event__isnull=False, live=True)
    events = dict(mentions.order_by("-position").values_list("post", "event"))
    rows = list(lessons.values_list("post", Left("post__text", _LABELLED_LEAD), "value"))
    cases = {text: events[post] for post, text, _value in rows if post in events}
    return [
        Row(post, text, POSITIVE if value == Value.RELEVANT else NEGATIVE, cases.get(text, text))
        for post, text, value in rows
    ]


def _by_lot(text: str) -> bool:
    return hashlib.sha256(text.encode()).digest()[0] % HOLD_ONE_IN == 0


def _sides(rows: Sequence[Row]) -> dict[int, bool]:
    """Whether each post is held back. A new label joins its case; a new case goes by lot.

    A post drawn at random for the queue is held back if it can be, since no model had a hand in choosing it.
    """
    sides = dict(Settled.objects.filter(held_back__isnull=False).values_list("post", "held_back"))
    drawn = set(Label.objects.standing().filter(via=Via.RANDOM).values_list("post", flat=True))
    cases: dict[Hashable, list[Row]] = defaultdict(list)
    new: dict[bool, list[int]] = defaultdict(list)
    for row in rows:
        cases[row.case].append(row)
    for members in cases.values():
        known = [sides[row.post] for row in members if row.post in sides]
        held = all(known) if known else all(row.post in drawn for row in members) or _by_lot(members[0].text)
        new[held] += [row.post for row in members if row.post not in sides]
    for held, posts in new.items():
        Settled.objects.filter(post__in=among(posts)).update(held_back=held)
        sides |= dict.fromkeys(posts, held)
    return {post: bool(held) for post, held in sides.items()}


def _unlabelled(but_events: Collection[int], but_texts: Collection[str]) -> tuple[list[Row], int]:
    """A sample, the same for the same posts, and how many it was drawn from."""
    posts = real_posts().filter(settled__isnull=True)
    barred = set(Mention.objects.filter(event__in=among(but_events), live=True).values_list("post", flat=True))
    rows: list[Row] = []
    characters = 0
    for ids in chunks(random_ids(posts, MAX_UNLABELLED, np.random.default_rng(0)), 2000):
        texts = dict(Post.objects.filter(pk__in=among(ids)).values_list("pk", Left("text", _UNLABELLED_LEAD)))
        rows += [Row(pk, texts[pk], UNLABELLED) for pk in ids if pk in texts and pk not in barred]
        if (characters := characters + sum(map(len, texts.values()))) > MAX_UNLABELLED_CHARACTERS:
            break
    return [row for row in rows if row.text not in but_texts], posts.count()


def gather() -> Data:
    rows = _labelled()
    sides = _sides(rows)
    learnt = [row for row in rows if not sides[row.post]]
    # A held-back case that was later merged with a learnt one can no longer judge.
    spoilt = {row.case for row in learnt}
    held = list({row.text: row for row in rows if sides[row.post] and row.case not in spoilt}.values())
    if (
        _count(held, POSITIVE) < JUDGING_POSITIVES
        or len({row.case for row in held if row.y == POSITIVE}) < JUDGING_CASES
        or _count(learnt, POSITIVE) < LEARNING_POSITIVES
    ):
        learnt, held = rows, []
    events = {row.case for row in held if isinstance(row.case, int)}
    unlabelled, total = _unlabelled(events, {row.text[:_UNLABELLED_LEAD] for row in rows})
    if held:
        ordinary = unlabelled[: min(JUDGING_UNLABELLED, len(unlabelled) // HOLD_ONE_IN)]
        judging = {row.text for row in ordinary}
        held, unlabelled = held + ordinary, [row for row in unlabelled if row.text not in judging]
    return Data(learnt, unlabelled, max(1.0, total / max(len(unlabelled), 1)), held)
