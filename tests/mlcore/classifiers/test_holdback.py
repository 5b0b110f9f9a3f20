import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.classifiers import TooFewLabels, holdback
from mlcore.classifiers.base import TrainingSet
from mlcore.classifiers.exact import sigmoid
from mlcore.classifiers.holdback import Fold, best_cut, calibrate, split
from mlcore.classifiers.prior import class_prior, estimate_prior
from mlcore.classifiers.tokens import Vocabulary, cut, word_spans
from mlcore.text import fold
from tests.mlcore.classifiers.planted import headlines


def numbered(y, groups=None, weight=1.0):
    groups = np.arange(len(y)) if groups is None else np.array(groups)
    return TrainingSet([f"text {n}" for n in range(len(y))], np.array(y, np.int8), groups, weight)


def held(y, weights):
    return Fold([""] * len(y), np.array(y), np.array(weights, float))


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.integers(0, 30), min_size=5, max_size=60), st.integers(0, 100))
def test_both_folds_get_positives_and_share_no_text(cases, seed):
    train, back = split(numbered([1] * len(cases) + [-1] * 20, cases + list(range(100, 120))), 100, 50, seed)
    assert min(train.positive.sum(), back.positive.sum()) >= 2
    assert len({*train.texts, *back.texts}) == len(train.texts) + len(back.texts) == len(cases) + 20


def test_a_case_stays_on_one_side():
    folds = split(numbered([1] * 30 + [-1] * 20, [n // 3 for n in range(50)]), 100, 50, 0)
    train, back = ({int(f.texts[row].split()[1]) // 3 for row in f.rows(1)} for f in folds)
    assert (len(train), len(back), train & back) == (8, 2, set())


def test_a_sample_is_weighted_back_to_the_real_rate():
    for part in split(numbered([1] * 10 + [-1] * 5000, weight=2), 100, 50, 0):
        assert len(part.rows(-1)) == 100
        assert (part.weights[part.rows(-1)].sum(), part.weights[part.positive].sum()) == (10_000, 10)


def test_long_texts_are_cut_and_fewer_are_drawn(monkeypatch):
    monkeypatch.setitem(holdback.MAX_CHARACTERS, -1, 1000)
    data = numbered([1] * 10 + [-1] * 200)
    train, _ = split(data._replace(texts=[text + "长" * 999 for text in data.texts]), 100, 50, 0)
    assert [len(train.texts[row]) for row in train.rows(-1)] == [50] * 20


def test_an_unlabelled_copy_of_a_positive_is_dropped():
    data = numbered([-1] * 30 + [1] * 10)
    data.texts[0] = data.texts[-1]
    assert sum(len(part.rows(-1)) for part in split(data, 100, 50, 0)) == 29


def test_copies_of_one_positive_are_too_few():
    data = numbered([1] * 10 + [-1] * 30)
    data.texts[:10] = ["same"] * 10
    with pytest.raises(TooFewLabels, match="only 1 positives"):
        split(data, 100, 50, 0)


def test_the_cut_rises_as_other_texts_weigh_more():
    scores, y = np.array([9.0, 7, 5, 1]), [1, -1, 1, -1]
    assert best_cut(scores, held(y, [1, 1, 1, 1])) == 3  # 2² / 3 beats 1² / 1
    assert best_cut(scores, held(y, [1, 10, 1, 10])) == 8  # 2² / 12 does not


def test_calibration_gives_the_real_rate():
    margins, y = np.repeat([0.0, 0, 1, 1], 100), np.repeat([1, -1, 1, -1], 100)
    slope, intercept = calibrate(margins, held(y, np.repeat([1, 99, 1, 1], 100)))
    assert sigmoid(slope * np.array([0, 1]) + intercept) == pytest.approx([0.01, 0.5], abs=0.002)


def test_the_prior_is_the_least_bound():
    # Cuts at 5, 6, 7 and 8 pass 4, 3, 2 and 1 of the positives, and 4, 1, 1 and 1 of the 19 others.
    unlabelled = np.array([0.0] * 15 + [5.5] * 3 + [9])
    assert estimate_prior(np.array([5.0, 6, 7, 8]), unlabelled) == pytest.approx((1 + 1) / 20 / 0.75)


def test_a_planted_prior_is_recovered():
    texts = headlines(100, True, 1) + headlines(200, True, 2) + headlines(800, False, 3)
    data = numbered([1] * 100 + [-1] * 1000)._replace(texts=texts)
    assert class_prior(*split(data, 1000, 50, 0)) == pytest.approx(0.2, abs=0.08)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.text(st.characters() | st.sampled_from("論文造假 _Ａ\ud800")))
def test_word_spans_point_at_their_words(text):
    placed = sorted((span, word) for word, spans in word_spans(text).items() for span in spans)
    assert [fold(text)[start:end] for (start, end), _ in placed] == [word for _, word in placed] == cut(text)


def test_rare_words_and_empty_texts_are_unknown():
    vocabulary = Vocabulary.of([["a", "b", "b"], ["c", "b", "a"]])
    assert vocabulary.encode([["a", "b", "c"], []]) == [[3, 2, 1], [1]]
