"""An event's posts as its page shows them: each item's own passage, with two kinds of highlight."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from django.utils.html import format_html, format_html_join

from mlcore.emotion import attended
from mlcore.store import ModelFileError
from mlcore.text import Span
from monitoring.accounts.models import User
from monitoring.events.models import Mention
from monitoring.posts.display import EXCERPT_LENGTH, Shown, pieces, shown

_EMOTION_READS = 2000  # characters; the model reads fewer, and this bounds the cache


@dataclass(frozen=True)
class Passage(Shown):
    """Its pieces are HTML in which the words behind the emotion are underlined. `is_part`: the post holds more."""

    mention: Mention
    is_part: bool


@lru_cache(maxsize=2000)
def _attended(opening: str) -> list[Span]:
    with suppress(ModelFileError):  # review goes on without them; jobs report the damage
        return attended(opening)
    return []


def _underlined(text: str, start: int, felt: Sequence[Span]) -> str:
    """`text` stands at `start` in its post."""
    spans = [Span(first - start, last - start) for first, last in felt]
    parts = (format_html('<u class="felt">{}</u>', part) if marked else part for part, marked in pieces(text, spans))
    return format_html_join("", "{}", ([part] for part in parts))


def _passage(mention: Mention, whole: Shown) -> Passage:
    post, offset, text = mention.post, mention.item["start"], whole.post.text
    ends = accumulate(len(piece) for piece, _marked in whole.pieces)
    flags = [Span(end - len(piece), end) for end, (piece, marked) in zip(ends, whole.pieces, strict=True) if marked]
    start = max(0, flags[0].start - EXCERPT_LENGTH // 4) if flags and len(text) > EXCERPT_LENGTH else 0
    felt, marked_up = _attended(post.text[:_EMOTION_READS]), []
    at = offset + start - (start > 0)  # an excerpt opens with an ellipsis
    for piece, marked in pieces(text, flags, start, start + EXCERPT_LENGTH):
        marked_up.append((_underlined(piece, at, felt), marked))
        at += len(piece)
    is_part = text.strip() != post.text.strip()
    return Passage(post, marked_up, is_part or len(text) > EXCERPT_LENGTH, whole.lender, mention, is_part)


def passages(mentions: Iterable[Mention], user: User) -> list[Passage]:
    mentions, stand_ins = list(mentions), []
    for mention in mentions:
        stand_ins.append(copy(mention.post))
        stand_ins[-1].text = mention.post.text[mention.item["start"] : mention.item["end"]]
    return [_passage(*pair) for pair in zip(mentions, shown(stand_ins, user, whole=True), strict=True)]
