"""What the emotion models read of a text: its folded characters, their words and their hashed n-grams."""

import re
from collections.abc import Sequence

import numpy as np

from mlcore.text import batch, code_points, fold_codes, from_code_points
from mlcore.words import Segmenter
from mlcore.words.lexicon import Hasher, Indices, Keys, Lexicon, keys_of
from mlcore.words.rules import LINK

EMOTIONS = ("angry", "happy", "sad", "fear", "surprise", "neutral")
LONGEST = 256  # characters read; the posts that the model learnt from are shorter
BUCKETS = 2**18
UNKNOWN = 0
_ENDING = 8
_SEARCHED = 16 * LONGEST
_SKIPPED = re.compile(rf"(?a:{LINK.pattern})|(?://)?@[\w-]{{1,30}}[:：]|\s+", re.IGNORECASE)


def read(text: str) -> tuple[str, Indices]:
    """The folded opening of a text without links, repost marks and spaces, and the place of each character in it."""
    codes = code_points(_SKIPPED.sub(lambda match: "\0" * len(match[0]), text[:_SEARCHED]))
    places = np.flatnonzero(codes)[:LONGEST]
    return from_code_points(fold_codes(codes[places])), places


def _cells(owners: Indices, keys: Keys, family: int) -> Indices:
    """One number for a text and a bucket. The same characters get another bucket in each family of features."""
    return owners * BUCKETS + (keys.view(np.int64) + family) % BUCKETS


def ngrams(texts: Sequence[str]) -> tuple[Indices, Indices]:
    """The text number and the bucket of each distinct feature, ordered by text.

    Features are the 1- to 3-grams, the words, and the 1- and 2-grams of the ending, where a post tends to give its
    verdict.
    """
    codes, starts = batch(texts)
    hasher, owners = Hasher(codes), np.repeat(np.arange(len(texts)), np.diff(starts))
    room = starts[1:][owners] - 1 - np.arange(len(codes))
    found = []
    for size, family in ((1, 0), (2, 0), (3, 0), (1, 1), (2, 1)):
        at = np.flatnonzero((room >= size) & (room <= (_ENDING if family else LONGEST)))
        found.append(_cells(owners[at], hasher.keys(at, at + size), family))
    words = Segmenter().cut_many(texts)
    owners = np.repeat(np.arange(len(texts)), [len(each) for each in words])
    found.append(_cells(owners, keys_of([word for each in words for word in each]), 2))
    return np.divmod(np.unique(np.concatenate(found)), BUCKETS)


class Vocabulary:
    """Numbers characters and words from 1; all others are `UNKNOWN`. Words are held as hashes."""

    def __init__(self, characters: str, word_keys: Keys) -> None:
        self.characters, self.words = characters, Lexicon(word_keys)
        self._numbers = {character: number for number, character in enumerate(characters, 1)}

    def encode(self, openings: Sequence[str]) -> list[Indices]:
        """For each text that `read` gave, a row for each character: its own number, and that of its word."""
        documents = []
        for block in Segmenter().blocks(openings):
            words = self.words.find(block.characters.hasher.keys(block.starts, block.ends))
            characters = [self._numbers.get(character, UNKNOWN) for character in "".join(block.joined.split())]
            rows = np.column_stack([characters, np.repeat(words, block.ends - block.starts)]).astype(np.int64)
            reached = np.r_[0, np.cumsum(block.ends - block.starts)]
            documents += np.split(rows, reached[block.starts.searchsorted(block.text_starts[1:-1])])
        return documents
