"""What the emotion models read of a text: its folded characters, and their hashed n-grams."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mlcore.text import batch, code_points, fold_codes, from_code_points
from mlcore.words.lexicon import Hasher, Indices
from mlcore.words.rules import LINK

EMOTIONS = ("angry", "happy", "sad", "fear", "surprise", "neutral")
LONGEST = 256  # characters read; the posts that the model learnt from are shorter
BUCKETS = 2**18
UNKNOWN = 0
_SEARCHED = 16 * LONGEST
_SKIPPED = re.compile(rf"(?a:{LINK.pattern})|(?://)?@[\w-]{{1,30}}[:：]|\s+", re.IGNORECASE)


def read(text: str) -> tuple[str, Indices]:
    """The folded opening of a text without links, repost marks and spaces, and the place of each character in it."""
    codes = code_points(_SKIPPED.sub(lambda match: "\0" * len(match[0]), text[:_SEARCHED]))
    places = np.flatnonzero(codes)[:LONGEST]
    return from_code_points(fold_codes(codes[places])), places


def ngrams(texts: Sequence[str]) -> tuple[Indices, NDArray[np.int64]]:
    """The text number and the bucket of each distinct 1- to 3-gram, ordered by text."""
    codes, starts = batch(texts)
    hasher, owners = Hasher(codes), np.repeat(np.arange(len(texts)), np.diff(starts))
    room = starts[1:][owners] - 1 - np.arange(len(codes))
    found = []
    for size in (1, 2, 3):
        at = np.flatnonzero(room >= size)
        found.append(owners[at] * BUCKETS + (hasher.keys(at, at + size).view(np.int64) & BUCKETS - 1))
    return np.divmod(np.unique(np.concatenate(found)), BUCKETS)


class Alphabet:
    """Numbers characters from 1. Every other character is `UNKNOWN`."""

    def __init__(self, characters: str) -> None:
        self.characters = characters
        self._numbers = {character: number for number, character in enumerate(characters, 1)}

    def encode(self, text: str) -> list[int]:
        return [self._numbers.get(character, UNKNOWN) for character in text]
