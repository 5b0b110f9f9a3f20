"""The words behind a score: those that add most to the logits of a text's best windows."""

import re
from collections.abc import Sequence

import numpy as np

from mlcore.screening.features import Block
from mlcore.screening.lexicon import lexicon
from mlcore.screening.linear import STEP, Floats, Linear
from mlcore.screening.units import FIRST_WORD, Indices, is_han
from mlcore.text import Span, fold

MAX_WINDOWS = 6
_NEAR_THE_BEST = 3.0
_LEAST_LOGIT = 0.25
_WORDS_PER_WINDOW = 6
_WHOLE_UNIT = re.compile(r"[a-z]+|[0-9]+|.", re.DOTALL)


def _unit_logits(block: Block, parts: Sequence[Linear]) -> Floats:
    """Each n-gram's weight, shared among the units that it covers."""
    logits = np.zeros(len(block.units.ids))
    for size, grams in enumerate(block.grams, 1):
        weights = np.sum([part.hashed[grams] * STEP for part in parts], axis=0)
        logits += np.convolve(weights, np.full(size, 1 / size))[: len(logits)]
    return logits


def _words(block: Block, window: int, unit_logits: Floats, parts: Sequence[Linear]) -> list[tuple[float, int, int]]:
    """The window's lexicon words and its other runs of telling units, each with what it adds to the logit."""
    start, end, hits = block.windows.start[window], block.windows.end[window], block.hits
    ids, gains = block.units.ids[start:end], unit_logits[start:end] * block.scale[window]
    inside = np.flatnonzero((hits.start >= start) & (hits.start < end))
    # A word's concepts count for what the window would lose without them, even where another word repeats them.
    own = np.uint64(1) << hits.concepts[inside].astype(np.uint64)
    masks = np.append(block.masks[window], np.concatenate([~own, ~hits.masks[inside]]) & block.masks[window])
    logits = sum((part.concept_logits(masks) for part in parts), np.zeros(len(masks)))
    losses = logits[0] - logits[1:].reshape(2, -1).mean(axis=0)
    free = is_han(ids) | (ids >= FIRST_WORD)
    words = []
    for hit, loss in zip(inside, losses, strict=True):
        place = slice(hits.start[hit] - start, hits.end[hit] - start)
        free[place] = False
        if not hits.masks[hit] & lexicon().mask("other", "general") or gains[place].sum() > _LEAST_LOGIT:
            words.append((loss + gains[place].sum(), hits.start[hit], hits.end[hit]))
    edges = np.flatnonzero(np.diff(free & (gains > _LEAST_LOGIT / 3), prepend=False, append=False)).reshape(-1, 2)
    return words + [(gains[a:b].sum(), start + a, start + b) for a, b in edges if b - a > 1 or ids[a] >= FIRST_WORD]


def _spans(text: str, offsets: Indices, stretches: list[tuple[int, int]]) -> list[Span]:
    """Stretches of units as offsets into the text, in order, with those that overlap joined."""
    folded = fold(text)
    spans: list[Span] = []
    for first, last in sorted(stretches):
        unit = _WHOLE_UNIT.match(folded, offsets[last - 1])
        start, end = int(offsets[first]), unit.end() if unit else len(text)
        if spans and start < spans[-1].end:
            spans[-1] = Span(spans[-1].start, max(end, spans[-1].end))
        else:
            spans.append(Span(start, end))
    return spans


def telling_words(text: str, block: Block, logits: Floats, parts: Sequence[Linear]) -> list[Span]:
    """`block` holds the one text, and `logits` are those of its windows."""
    unit_logits = _unit_logits(block, parts)
    stretches = []
    for rank, window in enumerate(np.argsort(-logits, kind="stable")[:MAX_WINDOWS]):
        if rank == 0 or logits[window] > min(logits.max(), max(logits.max() - _NEAR_THE_BEST, 0)):
            words = sorted(_words(block, int(window), unit_logits, parts), reverse=True)[:_WORDS_PER_WINDOW]
            stretches += [(start, end) for gain, start, end in words if gain > _LEAST_LOGIT]
    return _spans(text, block.units.offsets, stretches)
