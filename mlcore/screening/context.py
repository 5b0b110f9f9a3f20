"""Event context: a weak post borrows from a strong one of the same fortnight with which it shares rare words.

"某大学成立调查组" says little alone, but much beside yesterday's allegation about that university. Rarity comes from a
shipped table and never from the batch, so the result does not depend on how posts were split into files.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlcore import store
from mlcore.screening.features import BITS, Block, bucket, ngram_hashes
from mlcore.screening.lexicon import Masks, lexicon
from mlcore.screening.linear import Floats, logit, sigmoid
from mlcore.screening.units import FIRST_WORD, Indices, blocks, is_han, ranges

WINDOW_DAYS = 14
FLOOR = 0.0007
"""A post whose own score is lower neither lends nor borrows."""
LEAST_TO_LEND = 0.1
LEAD_CHARACTERS = 160
"""Only the start of a post is compared: that is where it says what it is about."""
LENDERS_PER_WORD = 6
"""For each word, only the strongest lenders are tried, which keeps a viral event from costing quadratic time."""
RARITY_STEP = 0.25

_HEADLINE_RARITY = 60
_NAME_UNITS = 4
"""So many characters before a word such as 大学 are taken for the rest of the name."""
_STEPS = ("process", "flaw", "affair")
_BORROWERS_AT_ONCE = 4000


class _Words(NamedTuple):
    """The rare words of some posts: post `i` has those from `first[i]` to `first[i + 1]`."""

    hashes: Indices
    rarity: Indices
    first: Indices

    def of(self, posts: Indices) -> tuple[Indices, Indices]:
        """The places of these posts' words, and the post at each."""
        sizes = self.first[posts + 1] - self.first[posts]
        return ranges(self.first[posts], sizes), np.repeat(posts, sizes)


@cache
def _rarity_table(path: Path) -> NDArray[np.uint8]:
    return store.load(path)[1]["rarity"]


def rarity_table(counts: Indices) -> NDArray[np.uint8]:
    """From how often each bucket occurs in ordinary posts, in steps of RARITY_STEP. Frequent ones get zero."""
    return np.rint(np.maximum(np.log(400 / (counts + 5)), 0) / RARITY_STEP).astype(np.uint8)


def _idle_names(block: Block, masks: Masks) -> NDArray[np.bool_]:
    """The units of institutions' names, in texts that tell of no wrong and of no step in a case.

    A large university is in the news every day, so its name alone ties nothing to an allegation. A response or an
    inquiry counts as a step unless the text says that it is about something else, such as the canteen.
    """
    held = np.bitwise_or.reduceat(masks, block.units.starts[:-1])
    wrong, step, other = (held & lexicon().mask(*names) != 0 for names in (["wrong"], _STEPS, ["other"]))
    name, han = masks & lexicon().mask("place") != 0, is_han(block.units.ids)
    for _ in range(_NAME_UNITS):
        name[:-1] |= name[1:] & han[:-1]
    return name & ~(wrong | (step & ~other))[block.units.owners()]


def _rare_words(block: Block, table: NDArray[np.uint8]) -> Indices:
    """Pairs of Chinese characters, and Latin words amid Chinese, as sorted `text << 32 | hash`.

    Words of the lexicon are left out, save institutions: every case shares them with every other.
    """
    ids, owners, masks = block.units.ids, block.units.owners(), block.unit_masks()
    free = ((masks == 0) | (masks & lexicon().mask("place") != 0)) & ~_idle_names(block, masks)
    han = is_han(ids)
    chinese = np.bincount(owners, han) > np.bincount(owners, ids >= FIRST_WORD)
    pairs = np.append((han & free)[:-1] & (han & free)[1:], False)
    unigrams, bigrams, _ = ngram_hashes(ids)
    hashes = np.where(pairs, bigrams, unigrams)
    kept = (pairs | ((ids >= FIRST_WORD) & free & chinese[owners])) & (table[bucket(hashes)] > 0)
    keys = np.sort(owners[kept] << 32 | hashes[kept])
    return keys[np.diff(keys, prepend=-1) > 0]


def _read(leads: list[str], table: NDArray[np.uint8]) -> _Words:
    keys = np.concatenate([_rare_words(Block(leads[part]), table) + (part.start << 32) for part in blocks(leads)])
    hashes = keys & 0xFFFFFFFF
    first = np.searchsorted(keys >> 32, np.arange(len(leads) + 1))
    return _Words(hashes, table[hashes >> (32 - BITS)].astype(np.int64), first)


def _strongest(words: _Words, lenders: Indices) -> tuple[Indices, Indices]:
    """Sorted words, each with its few strongest lenders. A lower number is a stronger post."""
    places, posts = words.of(lenders)
    keys = np.sort(words.hashes[places] << 31 | posts)
    hashes = keys >> 31
    kept = np.ones(len(keys), np.bool_)
    kept[LENDERS_PER_WORD:] = hashes[LENDERS_PER_WORD:] != hashes[:-LENDERS_PER_WORD]
    return hashes[kept], keys[kept] & 0x7FFFFFFF


def _shared(words: _Words, borrowers: Indices, hashes: Indices, lenders: Indices) -> tuple[Indices, Indices, Floats]:
    """Pairs of a borrower and a stronger lender, with the summed rarity of the words that they share."""
    places, posts = words.of(borrowers)
    low = np.searchsorted(hashes, words.hashes[places])
    counts = np.searchsorted(hashes, words.hashes[places], side="right") - low
    borrower, lender = np.repeat(posts, counts), lenders[ranges(low, counts)]
    stronger = lender < borrower
    pairs, which = np.unique((borrower << 31 | lender)[stronger], return_inverse=True)
    rarity = np.bincount(which, np.repeat(words.rarity[places], counts)[stronger], len(pairs))
    return pairs >> 31, pairs & 0x7FFFFFFF, rarity.astype(np.float64) * RARITY_STEP


def _same_case(shared: Floats, own: Floats, days_apart: Indices) -> Floats:
    """The chance that a post is about its lender's case. The constants were fitted on out-of-fold scores."""
    return sigmoid(0.3 + 3.2 * np.log1p(shared / 4) + 0.55 * logit(own) - 0.4 * np.log1p(days_apart))


def _borrow(words: _Words, days: Indices, own: Floats) -> tuple[Floats, Indices]:
    """`with_context` for distinct posts, strongest first."""
    final, source = own.copy(), np.full(len(own), -1)
    totals = np.diff(np.append(0, np.cumsum(words.rarity))[words.first]) * RARITY_STEP
    brevity = np.sqrt(_HEADLINE_RARITY / np.maximum(totals, _HEADLINE_RARITY))  # long posts share more by chance
    by_day = np.argsort(days, kind="stable")
    able = by_day[own[by_day] >= LEAST_TO_LEND]
    able_days = days[able]
    for today in np.split(by_day, np.flatnonzero(np.diff(days[by_day])) + 1):
        day = days[today[0]]
        low, high = np.searchsorted(able_days, [day - WINDOW_DAYS, day + WINDOW_DAYS + 1])
        if low == high:
            continue
        strongest = _strongest(words, able[low:high])
        for start in range(0, len(today), _BORROWERS_AT_ONCE):
            borrower, lender, shared = _shared(words, today[start : start + _BORROWERS_AT_ONCE], *strongest)
            shared *= brevity[borrower] * brevity[lender]
            offers = own[lender] * _same_case(shared, own[borrower], np.abs(days[lender] - day))
            order = np.lexsort((-offers, borrower))
            best = order[np.diff(borrower[order], prepend=-1) > 0]
            best = best[offers[best] > own[borrower[best]]]
            final[borrower[best]], source[borrower[best]] = offers[best], lender[best]
    return final, source


def with_context(
    texts: Sequence[str], days: NDArray[np.integer], own: Floats, rarity: NDArray[np.uint8] | None = None
) -> tuple[Floats, Indices]:
    """Each post's final score, and the index of the post that it borrowed from, or -1.

    `days` are ordinals, -1 where unknown. Context travels one hop, from own scores. `rarity` is for training, which
    has a table that is not yet shipped.
    """
    days, own = np.asarray(days, np.int64), np.asarray(own, np.float64)
    if not len(texts) == len(days) == len(own):
        raise ValueError("There must be one day and one score for each text.")
    final, lender = own.copy(), np.full(len(own), -1, np.int64)
    rows = np.flatnonzero((own >= FLOOR) & (days >= 0))
    if len(rows) < 2 or own[rows].max() < LEAST_TO_LEND:
        return final, lender
    leads = [texts[row][:LEAD_CHARACTERS] for row in rows.tolist()]
    posts = list(zip((-own[rows]).tolist(), leads, days[rows].tolist(), strict=True))
    ranks = {post: rank for rank, post in enumerate(sorted(set(posts)))}
    which = np.array([ranks[post] for post in posts])
    distinct = rows[np.unique(which, return_index=True)[1]]
    table = _rarity_table(store.shipped("screening.npz")) if rarity is None else rarity
    scores, source = _borrow(_read([lead for _, lead, _ in ranks], table), days[distinct], own[distinct])
    final[rows], lender[rows] = scores[which], np.where(source < 0, -1, distinct[source])[which]
    return final, lender
