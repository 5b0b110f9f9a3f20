"""Sends posts to review whatever their score: a watched name beside 举报, 回应 or 通报, and a roster name that trends.

Cases often open with a bare headline, which says nothing of research. One pass over the texts finds the few posts that
hold a watched term, and names are read only in those.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from mlcore.names import Entity, find_names, institutions
from mlcore.text import fold
from monitoring.core.database import among, chunks
from monitoring.core.times import UNKNOWN_DAY, day_number
from monitoring.jobs.registry import Progress, no_progress
from monitoring.posts import search
from monitoring.posts.models import Nomination, Post, PostQuerySet
from monitoring.screening.flags import nominate
from monitoring.watchlists import current
from monitoring.watchlists.scanner import Found
from monitoring.watchlists.watchlist import Watchlist

BESIDE = 40
"""Characters between a name and its cue, or a person and their institution."""
TRENDING_REACH = 1000
TRENDING_POSTS = 5
"""In two days. Also the most posts that one import sends to review for one trending name and day."""
FAMILIAR_DAYS, EPISODE_DAYS = 4, 14
"""A name that was in posts on so many days, outside the fortnight either side, belongs to someone famous."""

_CUE = re.compile("举报|回应|通报")
_ACADEMIC = re.compile("举报|教授|院士|博士|博导|导师|学者|研究员|论文|学术|科研|课题|撤稿")
_HOT_LIST = re.compile(r"热搜|热榜|热门|榜单|(?<![a-z])(?:hot|trending)(?![a-z])", re.IGNORECASE)
_ROWS, _CHARACTERS, _HISTORY = 10_000, 2_000_000, 2000


class _Suspect(NamedTuple):
    found: Found
    reason: str


@dataclass
class _Candidate:
    post: Post
    suspects: list[_Suspect] = field(default_factory=list)


def occurrences(
    watch: Watchlist, posts: PostQuerySet, progress: Progress = no_progress
) -> Iterator[dict[int, tuple[str, list[Found]]]]:
    """The posts that hold any watched term, by id with their text, a block at a time."""
    total, done, last = posts.count(), 0, 0
    while rows := list(posts.filter(pk__gt=last).order_by("pk").values_list("pk", "text")[:_ROWS]):
        for block in chunks(rows, max(1, len(rows) * _CHARACTERS // (1 + sum(len(text) for _pk, text in rows)))):
            found = watch.scanner.scan([text for _pk, text in block])
            yield {block[index][0]: (block[index][1], terms) for index, terms in found.items()}
        done, last = done + len(rows), rows[-1][0]
        progress(done / max(total, done))


def _near(pattern: re.Pattern[str], folded: str, found: Found) -> str:
    match = pattern.search(folded, max(0, found.start - BESIDE), found.end + BESIDE)
    return match[0] if match else ""


class Judge:
    """Decides for one run over some posts. It remembers what it has looked up of each name."""

    def __init__(self, watch: Watchlist) -> None:
        self.watch = watch
        self._days = cache(self._look_up_days)
        self._trended: Counter[tuple[str, int]] = Counter()

    def reasons(self, holding: dict[int, tuple[str, list[Found]]]) -> dict[int, str]:
        """The posts that should reach review, each with the words that say why."""
        worth_a_look = [
            pk
            for pk, (text, terms) in holding.items()
            if any(found.term in self.watch.people for found in terms) or _CUE.search(fold(text))
        ]
        fields = ("text", "published_at", "source", "reposts", "comments", "likes")
        posts = Post.objects.filter(pk__in=among(worth_a_look)).only(*fields).order_by("pk")
        candidates = [_Candidate(post, list(self._suspects(post, holding[post.pk][1]))) for post in posts]
        candidates = [candidate for candidate in candidates if candidate.suspects]
        named = find_names([candidate.post.text for candidate in candidates], self.watch.directory)
        reasons = ((each.post.pk, self._confirm(each, names)) for each, names in zip(candidates, named, strict=True))
        return {pk: reason for pk, reason in reasons if reason}

    @staticmethod
    def _look_up_days(name: str) -> Counter[int]:
        posts = Post.objects.filter(pk__in=search.matching([name]))
        return Counter(map(day_number, posts.order_by("-pk").values_list("published_at", flat=True)[:_HISTORY]))

    def _trends(self, post: Post, name: str, day: int) -> bool:
        if _HOT_LIST.search(post.source or "") or (post.reach or 0) >= TRENDING_REACH:
            return True
        days = self._days(name)
        return day != UNKNOWN_DAY and days[day] + max(days[day - 1], days[day + 1]) >= TRENDING_POSTS

    def _is_famous(self, name: str, day: int) -> bool:
        days = self._days(name)
        distant = (other for other in days if other != UNKNOWN_DAY and abs(other - day) > EPISODE_DAYS)
        return len(list(zip(distant, range(FAMILIAR_DAYS), strict=False))) == FAMILIAR_DAYS

    def _suspects(self, post: Post, terms: Sequence[Found]) -> Iterator[_Suspect]:
        """What can be told without reading names. An actor who shares a name with a lecturer is in the news all year."""
        folded, day = fold(post.text), day_number(post.published_at)
        we_are_named = any(found.term in self.watch.spellings for found in terms)
        for found in terms:
            cue = _near(_CUE, folded, found)
            if found.term not in self.watch.people:
                if cue:
                    yield _Suspect(found, cue)
            elif (cue or self._trends(post, found.term, day)) and (
                we_are_named or _near(_ACADEMIC, folded, found) or not self._is_famous(found.term, day)
            ):
                yield _Suspect(found, cue)

    def _confirm(self, candidate: _Candidate, entities: list[Entity]) -> str:
        text, watch = candidate.post.text, self.watch
        orgs = institutions(text, entities, watch.directory)
        labels = {org.name or org.text for org in orgs}
        ours = [
            org
            for org in orgs
            if watch.is_ours(org.name or org.text, org.parent) or (not org.name and watch.may_be_ours(org.text, labels))
        ]
        ends = [entity.end for entity in entities]
        for found, cue in candidate.suspects:
            at = bisect_left(ends, found.start + 1)
            around = entities[at] if at < len(entities) and entities[at].start < found.end else None
            if found.term in watch.keywords:
                return f"{watch.keywords[found.term]} · {cue}"
            if found.term in watch.people:
                namesake = not ours and (bool(orgs) or found.term in watch.common)
                if not namesake and _is_person(found, around) and (cue or self._has_room(found.term, candidate.post)):
                    return " · ".join(filter(None, (watch.people[found.term], cue)))
            elif org := next((org for org in ours if around and org.text in around.text), None):
                return f"{org.text} · {cue}"
            elif found.term in watch.own and not any(found.term in fold(org.text) for org in orgs):
                return f"{watch.own[found.term]} · {cue}"
        return ""

    def _has_room(self, name: str, post: Post) -> bool:
        key = name, day_number(post.published_at)
        self._trended[key] += 1
        return self._trended[key] <= TRENDING_POSTS


def _is_person(found: Found, around: Entity | None) -> bool:
    """高峰 is mostly a word and 张伟 is no part of 张伟丽, but three characters are a name even if reading missed it."""
    if around and (around.start, around.end, around.type) == (found.start, found.end, "PER"):
        return True
    inside_another = around is not None and around.end - around.start > len(found.term)
    return len(found.term) > 2 and not inside_another


def nominate_among(posts: PostQuerySet) -> None:
    if watch := current.watchlist():
        judge = Judge(watch)
        for holding in occurrences(watch, posts):
            if holding and (reasons := judge.reasons(holding)):
                nominate(reasons, Nomination.By.WATCHLIST)
