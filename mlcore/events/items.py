"""Splitting a digest or a batch notice into its cases."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from mlcore.events.lexicon import EMOJI, RESEARCH, WRONGDOING, words
from mlcore.text import Span

MAX_ITEMS = 500

_NUMBER = words(
    r"""\d{1,3}[、)] \d{1,3}\.(?!\d) [一二三四五六七八九十]{1,3}、 \((?:\d{1,3}|[一二三四五六七八九十]{1,3})\)
    案例[一二三四五六七八九十\d]{1,3} [●•◆■▶★▲]"""
)
_ENTRY = re.compile(rf"(?:^|(?<=[\s。;:!?])){_NUMBER}|【(?=[^【】]{{1,40}}】)")
_CIRCLED = re.compile("[①-⑳]")
_BREAK = re.compile(r"[。!?;\n|丨]+[”’」』]?")
_SEPARATOR = re.compile(r"[;\n|丨]+")
_BAR = re.compile(r";|[^|丨]{8}[|丨][^|丨]{8,80}[|丨]")
_RUN_ON_HEADLINE = re.compile(r"(?:[^;。,:]{6,50};){2}[^;。]{6,50}")
_SLASH = re.compile(r"(?<=[^/:]{8})/(?=[^/]{8})")
_PICTURE = re.compile(EMOJI + r"(?= ?[\w《“「])")
_DIGEST = re.compile(
    words(
        """[日早晚周简快]报(?!道|告|讯|记者) 快讯 要闻 速览 速递 盘点 一周 本周 今日热点 热点回顾 热搜榜 新闻早餐
        早知道 简讯"""
    )
)
_RESEARCH = re.compile(words(RESEARCH))
_WRONGDOING = re.compile(words(WRONGDOING))


class Subject(NamedTuple):
    """A name that could be what a case is about: `role` is as `roles` gives it."""

    start: int
    name: str
    role: str


@dataclass
class _Part:
    start: int
    end: int
    listed: bool
    misconduct: bool
    persons: set[str]
    accused: set[str]
    institutions: set[str]
    issuer: bool

    def take(self, other: "_Part") -> None:
        self.end = other.end
        self.misconduct |= other.misconduct
        self.issuer |= other.issuer
        self.persons |= other.persons
        self.accused |= other.accused
        self.institutions |= other.institutions


def about_misconduct(folded: str) -> bool:
    return bool(_WRONGDOING.search(folded)) and about_research(folded)


def about_research(folded: str) -> bool:
    return bool(_RESEARCH.search(folded))


def split(text: str, folded: str, subjects: Sequence[Subject]) -> list[Span]:
    """The span of each case, in order; the whole text where it holds one case and nothing else.

    `subjects` are in the order of the text. Cases past MAX_ITEMS make no item.
    """
    headline = folded[:150].partition("\n")[0]
    entries = {match.start() for match in _ENTRY.finditer(folded)} | {m.start() for m in _CIRCLED.finditer(text)}
    entries = entries if len(entries) > 1 else set()
    digest = bool(_RUN_ON_HEADLINE.match(headline) or (_DIGEST.search(headline) and (entries or _BAR.search(headline))))
    if not entries and (pictured := _pictured_entries(folded, headline)):
        digest, entries = True, pictured
    if digest and not entries:
        entries = {0, *(match.end() for match in _SEPARATOR.finditer(folded))}
    parts = _parts(folded, entries, subjects)
    digest = digest or _is_list_of_news(folded, parts)
    batch = _is_batch(parts)
    if not (parts and (digest or batch)):
        return [Span(0, len(text))]
    cases = parts[:1]
    for part in parts[1:]:
        if _continues(cases[-1], part, digest):
            cases[-1].take(part)
        else:
            cases.append(part)
    # A heading such as "本周学术不端盘点" is no case, but one that names its issuer stands for the notice itself.
    heading = cases[0]
    keep = heading.listed or heading.persons or heading.institutions or heading.issuer
    cases = [case for case in cases if case.misconduct or (case is heading and not digest)][:MAX_ITEMS]
    return [Span(case.start, case.end) for case in cases if keep or case is not heading] or [Span(0, len(text))]


def _pictured_entries(folded: str, headline: str) -> set[int]:
    """A newsletter strings its headlines together with slashes, and opens each entry below with an emoji."""
    slashes = [match.end() for match in _SLASH.finditer(headline)]
    pictures = [match.start() for match in _PICTURE.finditer(folded, len(headline))] if slashes else []
    return {0, *slashes, *pictures} if len(pictures) > 1 and pictures[0] <= len(headline) + 2 else set()


def _is_list_of_news(folded: str, parts: list[_Part]) -> bool:
    """A list under no heading of a case, most of whose entries have nothing to do with research."""
    listed = [part for part in parts if part.listed]
    unrelated = sum(not _RESEARCH.search(folded, part.start, part.end) for part in listed)
    headed = any(part.misconduct or part.persons or part.institutions for part in parts if not part.listed)
    return not headed and unrelated > 1 and 2 * unrelated >= len(listed)


def _is_batch(parts: list[_Part]) -> bool:
    return any(_differ(*pair) for pair in pairwise(part for part in parts if _could_open(part)))


def _could_open(part: _Part) -> bool:
    return part.misconduct and bool(
        (part.accused or part.institutions) if part.listed else part.accused and part.institutions
    )


def _differ(case: _Part, part: _Part) -> bool:
    """Each has its own people and institution. Between the entries of a list, one of the two is enough."""
    elsewhere = bool(part.institutions) and part.institutions.isdisjoint(case.institutions)
    if not part.persons.isdisjoint(case.persons):
        return elsewhere and part.listed and all("某" in name for name in part.persons & case.persons)
    return elsewhere or (part.listed and bool(part.accused))


def _continues(case: _Part, part: _Part, digest: bool) -> bool:
    if digest:
        return not part.listed or (part.misconduct and case.misconduct and bool(part.accused & case.accused))
    if part.listed and not part.misconduct:
        return not (part.persons and part.institutions and _differ(case, part))
    return not (_could_open(part) and _differ(case, part))


def _parts(folded: str, entries: set[int], subjects: Sequence[Subject]) -> list[_Part]:
    """List entries where the text has a list, and otherwise sentences."""
    breaks = {match.end() for match in _BREAK.finditer(folded, 0, min(entries, default=len(folded)))}
    starts = [subject.start for subject in subjects]
    parts = []
    for start, end in pairwise(sorted({0, len(folded), *entries, *breaks})):
        named = subjects[bisect_left(starts, start) : bisect_left(starts, end)]
        if not folded[start:end].isspace():
            parts.append(
                _Part(
                    start,
                    end,
                    listed=start in entries,
                    misconduct=about_misconduct(folded[start:end]),
                    persons={s.name for s in named if s.role in ("accused", "accuser", "mentioned")},
                    accused={s.name for s in named if s.role == "accused"},
                    institutions={s.name for s in named if s.role == "concerned"},
                    issuer=any(s.role == "issuer" for s in named),
                )
            )
    return parts
