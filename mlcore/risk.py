"""Public-opinion risk of an event: how much attention it draws and how fast. It says nothing of guilt.

Each signal earns up to its weight in points, so that a level can always be explained as a short sum.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import NamedTuple

LEVELS = ("blue", "yellow", "orange", "red")
REASONS = ("volume", "growth", "reach", "reach_unknown", "platforms", "emotion", "kind", "stage", "own", "quiet")
NEGATIVE_EMOTIONS = frozenset({"angry", "sad", "fear"})
GROWTH_DAYS = 2

# The value at which a signal earns its whole weight.
_FULL_VOLUME = 100
_FULL_GROWTH = 20
_FULL_REACH = 100_000
_FULL_PLATFORMS = 4
_KIND_SHARE = {"fabrication": 1.0, "ethics": 1.0, "paper_trade": 0.8, "plagiarism": 0.8, "fraudulent_gain": 0.8}
_OTHER_KIND_SHARE = 0.5
# An allegation that is still open is what an office can be too late for.
_STAGE_SHARE = {"allegation": 0.8, "response": 1.0, "inquiry": 1.0, "finding": 0.5, "cleared": 0.0}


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
    yellow: float = 35
    orange: float = 55
    red: float = 75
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
    """An event as it stood on one day."""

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
    """The event on `today`, from no later post. Undated posts add to volume, and an undated event never cools."""
    tally = _Tally()
    for post in posts:
        if post.day <= today:
            tally.add(post)
    return tally.signals(kind, stage, own, today)


def assess(signals: Signals, weights: Weights) -> Risk:
    volume = _log_share(signals.posts, _FULL_VOLUME)
    reasons = [
        Reason("volume", signals.posts, weights.volume * volume),
        Reason("growth", signals.growth, weights.growth * _log_share(signals.growth, _FULL_GROWTH)),
        _reach(signals, volume, weights.reach),
        Reason(
            "platforms", signals.platforms, weights.platforms * _log_share(signals.platforms - 1, _FULL_PLATFORMS - 1)
        ),
        Reason("emotion", signals.negative or 0, weights.emotion * (signals.negative or 0)),
        Reason("kind", signals.kind, weights.kind * _KIND_SHARE.get(signals.kind, _OTHER_KIND_SHARE)),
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
    ordered = sorted(posts, key=lambda post: post.day)
    tally = _Tally()
    days = []
    for index, post in enumerate(ordered):
        tally.add(post)
        if index + 1 == len(ordered) or ordered[index + 1].day != post.day:
            days.append(Peak(post.day, assess(tally.signals(kind, stage, own, post.day), weights)))
    dated = [day for day in days if day.day >= 0] or days
    return max(dated, key=lambda day: day.risk.points, default=Peak(-1, assess(Signals(0), weights)))


def _log_share(value: float, full: float) -> float:
    return min(1.0, math.log1p(max(0, value)) / math.log1p(full))


def _reach(signals: Signals, volume: float, weight: float) -> Reason:
    """Posts without counts may have been seen by anyone: they earn half the weight, and more as volume grows."""
    counted = _log_share(signals.reach, _FULL_REACH)
    assumed = signals.uncounted / max(1, signals.posts) * (1 + volume) / 2
    assumed += (1 - signals.uncounted / max(1, signals.posts)) * counted
    if assumed > counted and signals.uncounted:
        return Reason("reach_unknown", signals.uncounted, weight * assumed)
    return Reason("reach", signals.reach, weight * counted)


class _Tally:
    """Running totals, so that every day of an event is judged in one pass over its posts."""

    def __init__(self) -> None:
        self.days: Counter[int] = Counter()
        self.sources: set[str] = set()
        self.last_day = -1
        self.posts = self.reach = self.uncounted = self.with_emotion = self.negative = 0

    def add(self, post: PostFacts) -> None:
        self.posts += 1
        if post.day >= 0:
            self.days[post.day] += 1
            self.last_day = max(self.last_day, post.day)
        if post.source:
            self.sources.add(post.source)
        self.reach += max(0, post.reach or 0)
        self.uncounted += post.reach is None
        self.with_emotion += post.emotion is not None
        self.negative += post.emotion in NEGATIVE_EMOTIONS

    def signals(self, kind: str, stage: str, own: bool, today: int) -> Signals:
        recent = sum(self.days[today - back] for back in range(GROWTH_DAYS))
        before = sum(self.days[today - GROWTH_DAYS - back] for back in range(GROWTH_DAYS))
        return Signals(
            posts=self.posts,
            growth=max(0, recent - before),
            reach=self.reach,
            uncounted=self.uncounted,
            platforms=max(1, len(self.sources)),
            negative=round(self.negative / self.with_emotion, 2) if self.with_emotion else None,
            kind=kind,
            stage=stage,
            own=own,
            quiet_days=today - self.last_day if self.days else 0,
        )
