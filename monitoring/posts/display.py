"""Posts as pages show them: with the words behind a flag, or those searched for, marked."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from mlcore.store import ModelFileError
from mlcore.text import Span, fold
from monitoring.accounts.models import User
from monitoring.posts.models import Post
from monitoring.screening.active import active_model

EXCERPT_LENGTH = 360


@dataclass(frozen=True)
class Shown:
    """`pieces` are (text, is marked); joined, they give the text or an excerpt around its first mark."""

    post: Post
    pieces: list[tuple[str, bool]]
    shortened: bool
    lender: Post | None


def pieces(text: str, spans: Iterable[Span], start: int = 0, end: int | None = None) -> list[tuple[str, bool]]:
    end = len(text) if end is None else min(end, len(text))
    found, at = [("…", False)] * (start > 0), start
    for first, last in sorted(spans):
        first, last = max(first, at), min(last, end)
        if first < last:
            found += [(text[at:first], False), (text[first:last], True)]
            at = last
    return [*found, (text[at:end] + "…" * (end < len(text)), False)]


def _occurrences(text: str, terms: Sequence[str]) -> list[Span]:
    return [Span(*match.span()) for match in re.finditer("|".join(re.escape(fold(term)) for term in terms), fold(text))]


def shown(posts: Iterable[Post], user: User, *, terms: Sequence[str] = (), whole: bool = False) -> list[Shown]:
    """Only managers see why a post was flagged: it would steer an annotator's label."""
    posts = list(posts)
    flagged = [post for post in posts if post.flagged and user.is_manager]
    marks = {post.pk: _occurrences(post.text, terms) for post in posts if terms}
    lender_of: dict[int, Post | None] = {}
    if flagged:
        with suppress(ModelFileError):  # review goes on without reasons; jobs report the damage
            model = active_model()
            borrowers = [post for post in flagged if post.lender_id and post.own_score < model.threshold]
            lenders = Post.objects.visible_to(user).in_bulk({post.lender_id for post in borrowers})
            lender_of = {post.pk: lenders.get(post.lender_id) for post in borrowers}
            marks = marks or {post.pk: model.screener.explain(post.text) for post in flagged}
    return [_shown(post, marks.get(post.pk, []), lender_of.get(post.pk), whole) for post in posts]


def _shown(post: Post, spans: Sequence[Span], lender: Post | None, whole: bool) -> Shown:
    if whole or len(post.text) <= EXCERPT_LENGTH:
        return Shown(post, pieces(post.text, spans), False, lender)
    start = max(0, min(spans).start - EXCERPT_LENGTH // 4) if spans else 0
    return Shown(post, pieces(post.text, spans, start, start + EXCERPT_LENGTH), True, lender)
