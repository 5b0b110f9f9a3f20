import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.screening import units as units_module
from mlcore.screening.features import COLUMNS, Block, ngram_hashes, ngram_matrix
from mlcore.screening.lexicon import Lexicon, lexicon
from mlcore.screening.linear import STEP, Linear
from mlcore.screening.units import blocks, read_units
from mlcore.screening.windows import WIDTH, cut_windows

PIECES = ["论文", "抄袭", "教授", "的", "。", "！", "\n", " ", "fraud", "papers", "12", "\0", "😀", "\ud800", "甲" * 70]
texts = st.lists(st.lists(st.sampled_from(PIECES), max_size=40).map("".join), min_size=1, max_size=5)
quick = settings(derandomize=True, deadline=None, max_examples=60)


def ids(text):
    return read_units([text]).ids.tolist()


def test_a_word_or_a_number_is_one_unit():
    assert len(ids("SCI论文 2024年")) == len(["sci", "论", "文", "2024", "年", "end"])
    assert ids("Papers plagiarized") == ids("paper PLAGIARISM")
    assert ids("12篇") == ids("7篇") != ids("985篇")
    assert ids("#论 文\u200b#") == ids("論文")


def test_blocks_cover_the_texts_in_order(monkeypatch):
    monkeypatch.setattr(units_module, "BLOCK_CHARACTERS", 10)
    given_texts = ["a" * size for size in (3, 3, 50, 0, 0, 9, 9)]
    parts = list(blocks(given_texts))
    assert len(parts) > 1
    assert [text for part in parts for text in given_texts[part]] == given_texts


@quick
@given(st.text("甲乙丙丁", max_size=30))
def test_the_lexicon_finds_what_a_plain_search_finds(text):
    words = ["甲", "甲乙", "甲乙丙丁", "乙丙", "丁丁丁"]
    units = read_units([text]).ids
    hits = Lexicon("[thing]\n" + " ".join(words)).find(units, *ngram_hashes(units)[:2])
    found = {(at, at + len(word)) for word in words for at in range(len(text)) if text.startswith(word, at)}
    uncovered = [(a, b) for a, b in found if not any(c <= a and b <= d for c, d in found - {(a, b)})]
    assert list(zip(hits.start, hits.end, strict=True)) == sorted(uncovered)


def test_a_longer_word_hides_the_concepts_of_its_parts():
    plain, cooked = Block(["造假", "财务造假"]).masks
    assert plain & lexicon().mask("fabrication") and plain & lexicon().mask("wrong")
    assert cooked & lexicon().mask("finance") and not cooked & lexicon().mask("wrong")


@quick
@given(texts)
def test_windows_cover_each_text_and_stay_inside_it(batch):
    units = read_units(batch)
    windows = cut_windows(units)
    assert (windows.end - windows.start).max() <= WIDTH
    for text in range(len(batch)):
        own = range(windows.first[text], windows.first[text + 1])
        covered = {unit for window in own for unit in range(windows.start[window], windows.end[window])}
        assert covered == set(range(units.starts[text], units.starts[text + 1]))


RANDOM = Linear.from_weights(np.random.default_rng(0).normal(size=COLUMNS), 0.5)


@quick
@given(texts)
def test_training_and_scoring_see_the_same_features(batch):
    block = Block(batch)
    pairs = np.triu(RANDOM.pairs)
    model = Linear(RANDOM.hashed, pairs, RANDOM.bias)
    trained = block.matrix(np.arange(len(block.masks))) @ (np.append(model.hashed, pairs) * STEP) + model.bias
    assert model.logits(block) == pytest.approx(trained, abs=1e-3)


def test_ngrams_do_not_run_from_one_text_into_the_next():
    assert ngram_matrix(["甲乙丙", "", "丁"]).sum(axis=1).ravel().tolist() == [[3 + 2 + 1, 0, 1]]


def test_saved_weights_follow_their_concepts_when_the_lexicon_changes():
    pairs = np.zeros_like(RANDOM.pairs)
    pairs[0, 2], pairs[1, 2] = 512, 999
    header = {"bias": 0.0, "concepts": ["plagiarism", "since-removed", "paper"]}
    model = Linear.restore(header, {"hashed": np.zeros_like(RANDOM.hashed), "pairs": pairs})
    assert model.logits(Block(["论文被抄袭", "论文"])).tolist() == [1, 0]
