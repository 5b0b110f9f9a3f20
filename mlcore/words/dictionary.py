"""Packing jieba's dictionary, its IDF table, our terms and the treebank's words into a lexicon. For training only."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlcore.text import batch
from mlcore.words.lexicon import Hasher, Lexicon, keys_of
from mlcore.words.lists import word_list
from mlcore.words.model import IDF_STEP

_TERM_COUNT = 300  # a term counts as a fairly common word
_LONGEST = 8
# A listed word's grade is 4 at least, so it stays apart from an unlisted one where a feature drops the two low bits.
_COUNT_STEPS = (1, 1, 1, 1, 4, 8, 16, 40, 100, 300, 1000, 3000, 10_000, 30_000, 100_000)


def jieba_table(name: str) -> list[list[str]]:
    spec = find_spec("jieba")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("Training the segmenter needs the jieba package.")
    return [line.split() for line in (Path(spec.origin).parent / name).read_text(encoding="utf-8").splitlines()]


def _grades(values: NDArray[Any], steps: Sequence[float]) -> NDArray[np.uint8]:
    return np.digitize(values, steps).astype(np.uint8)


def general_lexicon(treebank_words: Sequence[str]) -> tuple[Lexicon, list[str]]:
    """The lexicon with every column but `usage`, and the names of its tags."""
    entries = sorted(jieba_table("dict.txt"), key=lambda entry: int(entry[1]))  # of two spellings, the commoner wins
    words, counts = [entry[0] for entry in entries], np.array([int(entry[1]) for entry in entries])
    terms, idf_table = word_list("terms"), jieba_table("analyse/idf.txt")
    lexicon = Lexicon.of([*words, *terms, *treebank_words])
    size = len(lexicon.keys) + 1
    rows, term_rows = lexicon.find(keys_of(words)), lexicon.find(keys_of(terms))

    count = np.bincount(rows, counts, size)
    count[term_rows] = np.maximum(count[term_rows], _TERM_COUNT)
    tags = ["", *sorted({entry[2] for entry in entries})]
    numbers = {name: number for number, name in enumerate(tags)}
    tag = np.zeros(size, np.uint8)
    tag[rows] = [numbers[entry[2]] for entry in entries]
    tag[term_rows[tag[term_rows] == 0]] = numbers["n"]
    term = np.zeros(size, bool)
    term[term_rows] = True

    weights = np.array([float(entry[1]) for entry in idf_table])
    idf = np.full(size, np.median(weights))
    idf[lexicon.find(keys_of([entry[0] for entry in idf_table]))] = weights
    idf[0] = np.median(weights)

    # How often a character opens, and closes, the words that it stands in.
    codes, starts = batch(words)
    letters = lexicon.find(Hasher(codes).windows(1))
    weight = np.sqrt(counts)
    uses = np.bincount(letters, np.repeat(weight, np.diff(starts)), size)
    opens, closes = (
        _grades(np.bincount(letters[at], weight, size) / (uses + 1), [1e-9, 0.08, 0.16, 0.25, 0.35, 0.45, 0.6, 0.75])
        for at in (starts[:-1], starts[1:] - 2)
    )
    opens[0] = closes[0] = 0
    frequency = _grades(count, _COUNT_STEPS)
    lexicon.columns = {
        "frequency": frequency,
        "tag": tag,
        "term": term,
        "idf": (idf / IDF_STEP).round().astype(np.uint8),
        "opens": opens,
        "closes": closes,
    }
    return lexicon, tags


def usage(lexicon: Lexicon, sentences: Sequence[Sequence[str]]) -> NDArray[np.uint8]:
    """How the treebank treats each entry: 0 never seen, 1-2 never one word, 3-4 sometimes, 5-7 nearly always."""
    size = len(lexicon.keys) + 1
    whole = np.bincount(lexicon.find(keys_of([word for words in sentences for word in words])), minlength=size)
    hasher = Hasher(batch(["".join(words) for words in sentences]).codes)
    seen = sum(np.bincount(lexicon.find(hasher.windows(n)), minlength=size) for n in range(1, _LONGEST + 1))
    share = whole / np.maximum(seen, 1)
    grades = np.select(
        [seen == 0, (whole == 0) & (seen == 1), whole == 0, share < 0.4, share < 0.8, whole == 1, whole < 5],
        range(7),
        7,
    ).astype(np.uint8)
    grades[0] = 0
    return grades
