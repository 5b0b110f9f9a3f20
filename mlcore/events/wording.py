"""What sets one case's wording apart: hashed character pairs and Latin words, weighted by how rare they are.

Rarity comes from a shipped table, never from the batch, so it is the same however posts are split into imports.
"""

import re
import zlib
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from mlcore.events.linear import shipped_arrays
from mlcore.text import batch

LEAD = 160  # a post says what it is about in its first characters
BUCKETS = 1 << 22
COMMONEST = 0.1  # a term in this share of posts, or more, tells nothing
RAREST = 1e-4

_LATIN = re.compile(r"[a-z][a-z\d]{1,30}|\d{1,4}\+\d{1,4}|\d{1,6} ?[名篇位页起份]|\d{2,12}", re.IGNORECASE)
_HAN = (0x3400, 0xA000)
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def terms(texts: Sequence[str]) -> list[NDArray[np.int64]]:
    """The distinct terms of each text, as numbers under BUCKETS."""
    codes, starts = batch(texts)
    han = (codes >= _HAN[0]) & (codes < _HAN[1])
    at = np.flatnonzero(han[:-1] & han[1:])
    pairs = (codes[at].astype(np.uint64) << np.uint64(16)) | codes[at + 1]
    hashed = ((pairs * _MIXER) >> np.uint64(40)).astype(np.int64) % BUCKETS
    owned = (np.searchsorted(starts, at, side="right") - 1) * BUCKETS + hashed
    latin = [
        row * BUCKETS + zlib.crc32(word.lower().replace(" ", "").encode()) % BUCKETS
        for row, text in enumerate(texts)
        for word in _LATIN.findall(text)
    ]
    owned = np.sort(np.concatenate([owned, np.array(latin, np.int64)]))
    owned = owned[np.diff(owned, prepend=-1) > 0]
    bounds = np.searchsorted(owned, np.arange(len(texts) + 1) * BUCKETS).tolist()
    owned %= BUCKETS
    return [owned[start:end] for start, end in pairwise(bounds)]


def rarity(shares: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.log(COMMONEST / np.clip(shares, RAREST, COMMONEST))


@cache
def _rarities() -> NDArray[np.float16]:
    arrays = shipped_arrays()
    table = np.full(BUCKETS, rarity(np.zeros(1))[0], np.float16)
    table[arrays["common_terms"]] = arrays["rarities"]
    return table


def weighted_terms(texts: Sequence[str]) -> list[dict[int, float]]:
    table = _rarities()
    return [dict(zip(found.tolist(), table[found].tolist(), strict=True)) for found in terms(texts)]
