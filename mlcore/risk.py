"""Public-opinion risk of an event: how much attention it draws and how fast. It says nothing of guilt.

Each signal earns up to its weight in points, so that a level can always be explained as a short sum.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import NamedTuple

LEVELS = ("blue", "yellow", "orange", "red")
REASONS = ("volume", "growth", "reach", "reach_unknown", "platforms", "emotion", "kind", "stage", "own", "quiet")
NEGATIVE_EMOTIONS = frozenset({"angry", "sad", "fear"})
GROWTH_DAYS = 2
WAVE_DAYS = 30

# The value at which a signal earns its whole weight.
_FULL_VOLUME = 100
_FULL_GROWTH = 20
_FULL_REACH = 100_000
_FULL_PLATFORMS = 4
_HEARD_POSTS = 10
_HEARD_REACH = 10_000
_KIND_SHARE = {"fabrication": 1.0, "ethics": 1.0, "paper_trade": 0.8, "plagiarism": 0.8, "fraudulent_gain": 0.8}
_OTHER_KIND_SHARE = 0.5
# A formal inquiry promises more news; the other open stages have not differed in how much followed.
_STAGE_SHARE = {"allegation": 0.6, "response": 0.6, "inquiry": 1.0, "finding": 0.6, "cleared": 0.0}


class PostFacts(NamedTuple):
    """`day` is a date's ordinal, or -1. `reach` is likes, comments and reposts together; None where none is given."""

    day: int
    source: str | None = None
    reach: int | None = None
    emotion: str | None = None


@dataclass(frozen=True)
class Weights:
    """The most points that each signal can earn, the points at which each level begins, and how an event cools."""

    volume: float = 25
    growth: float = 15
    reach: float = 20
    platforms: float = 10
    emotion: float = 10
    kind: float = 10
    stage: float = 10
    own: float = 25
    yellow: float = 40
    orange: float = 60
    red: float = 80
    grace_days: float = 2
    half_life_days: float = 14

    def __post_init__(self) -> None:
        for weight in fields(self):
            if not 0 <= getattr(self, weight.name) < math.inf:
                raise ValueError(f"{weight.name} must be a number, zero or more")
        if not 0 < self.yellow < self.orange < self.red:
            raise ValueError("yellow, orange and red must be above zero and rise in that order")
        if self.half_life_days == 0:
            raise ValueError("half_life_days must be above zero")


@dataclass(frozen=True)
class Signals:
    """An event on one day, by the WAVE_DAYS up to its latest post, so that one late post rekindles no old storm."""

    posts: int
    growth: int = 0  # posts of the last GROWTH_DAYS days, less those of as many days before
    reach: int = 0  # summed over the posts that give counts
    uncounted: int = 0  # posts that give none
    platforms: int = 1
    negative: float | None = None  # share of the posts with an emotion; None where none has one
    kind: str = "unspecified"
    stage: str = "allegation"
    own: bool = False
    quiet_days: int = 0


@dataclass(frozen=True)
class Reason:
    """`code` is one of REASONS. The points of `quiet` are negative."""

    code: str
    value: float | str
    points: float


@dataclass(frozen=True)
class Risk:
    """The reasons come largest first, and their points add up to `points`."""

    level: str
    points: float
    reasons: list[Reason]


class Peak(NamedTuple):
    day: int
    risk: Risk


def signals(posts: Sequence[PostFacts], kind: str, stage: str, own: bool, today: int) -> Signals:
    """The event on `today`, from no later post. Undated posts always count, and an undated event never cools."""
    return _signals(_by_day(post for post in posts if post.day <= today), kind, stage, own, today)


def assess(signals: Signals, weights: Weights) -> Risk:
    volume = _log_share(signals.posts, _FULL_VOLUME)
    heard, graver = _heard(signals), _KIND_SHARE.get(signals.kind, _OTHER_KIND_SHARE)
    reasons = [
        Reason("volume", signals.posts, weights.volume * volume),
        Reason("growth", signals.growth, weights.growth * _log_share(signals.growth, _FULL_GROWTH)),
        _reach(signals, volume, weights.reach),
        Reason(
            "platforms", signals.platforms, weights.platforms * _log_share(signals.platforms - 1, _FULL_PLATFORMS - 1)
        ),
        Reason("emotion", signals.negative or 0, weights.emotion * (signals.negative or 0) * heard),
        Reason("kind", signals.kind, weights.kind * (_OTHER_KIND_SHARE + (graver - _OTHER_KIND_SHARE) * heard)),
        Reason("stage", signals.stage, weights.stage * _STAGE_SHARE[signals.stage]),
        Reason("own", 1, weights.own * signals.own),
    ]
    kept = 0.5 ** (max(0, signals.quiet_days - weights.grace_days) / weights.half_life_days)
    reasons = [replace(reason, points=round(reason.points, 1)) for reason in reasons]
    reasons.append(Reason("quiet", signals.quiet_days, round((kept - 1) * sum(r.points for r in reasons), 1)))
    reasons = sorted((reason for reason in reasons if reason.points), key=lambda reason: -reason.points)
    points = abs(round(sum(reason.points for reason in reasons), 1))
    level = LEVELS[sum(points >= start for start in (weights.yellow, weights.orange, weights.red))]
    return Risk(level, points, reasons)


def peak(posts: Sequence[PostFacts], kind: str, stage: str, own: bool, weights: Weights) -> Peak:
    """The day of the highest risk and that risk, for ranking events that have long gone quiet.

    Every day is judged at `stage`, the event's present one.
    """
    days = _by_day(posts)
    peaks = []
    for today in sorted(day for day in days if day >= 0) or [-1]:
        past = {day: days[day] for day in (-1, *range(today - WAVE_DAYS, today + 1)) if day in days}
        peaks.append(Peak(today, assess(_signals(past, kind, stage, own, today), weights)))
    return max(peaks, key=lambda each: each.risk.points)


def _log_share(value: float, full: float) -> float:
    return min(1.0, math.log1p(max(0, value)) / math.log1p(full))


def _heard(signals: Signals) -> float:
    """One angry post is not a mood, and a grave charge matters to opinion only as far as people take it up."""
    return max(_log_share(signals.posts - 1, _HEARD_POSTS - 1), min(1.0, signals.reach / _HEARD_REACH))


def _reach(signals: Signals, volume: float, weight: float) -> Reason:
    """Posts without counts may have been seen by anyone: they earn half the weight, and more as volume grows."""
    counted = _log_share(signals.reach, _FULL_REACH)
    assumed = signals.uncounted / max(1, signals.posts) * (1 + volume) / 2
    assumed += (1 - signals.uncounted / max(1, signals.posts)) * counted
    if assumed > counted and signals.uncounted:
        return Reason("reach_unknown", signals.uncounted, weight * assumed)
    return Reason("reach", signals.reach, weight * counted)


@dataclass
class _Day:
    posts: int = 0
    reach: int = 0
    uncounted: int = 0
    with_emotion: int = 0
    negative: int = 0
    sources: set[str | None] = field(default_factory=set)


def _by_day(posts: Iterable[PostFacts]) -> dict[int, _Day]:
    days: defaultdict[int, _Day] = defaultdict(_Day)
    for post in posts:
        day = days[max(-1, post.day)]
        day.posts += 1
        day.reach += max(0, post.reach or 0)
        day.uncounted += post.reach is None
        day.with_emotion += post.emotion is not None
        day.negative += post.emotion in NEGATIVE_EMOTIONS
        day.sources.add(post.source)
    return days


def _signals(days: dict[int, _Day], kind: str, stage: str, own: bool, today: int) -> Signals:
    last = max(days, default=-1)
    wave = [totals for day, totals in days.items() if day < 0 or last - day < WAVE_DAYS]
    ages = {today - day: totals.posts for day, totals in days.items() if day >= 0}
    with_emotion = sum(day.with_emotion for day in wave)
    return Signals(
        posts=sum(day.posts for day in wave),
        growth=max(0, sum(ages.get(age, 0) - ages.get(age + GROWTH_DAYS, 0) for age in range(GROWTH_DAYS))),
        reach=sum(day.reach for day in wave),
        uncounted=sum(day.uncounted for day in wave),
        platforms=max(1, len({source for day in wave for source in day.sources if source})),
        negative=round(sum(day.negative for day in wave) / with_emotion, 2) if with_emotion else None,
        kind=kind,
        stage=stage,
        own=own,
        quiet_days=today - last if last >= 0 else 0,
    )
