import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB

from mlcore.classifiers import create
from mlcore.classifiers.doc2vec import infer, oversample
from tests.mlcore.classifiers.planted import training_set


@pytest.mark.parametrize(("ratio", "positives"), [(1, 60), (2, 30), (5, 12)])
def test_smote_fills_the_line_between_positives(ratio, positives):
    vectors = np.array([[0.0, 0], [2, 4]] + [[9, 9]] * 60)
    resampled, positive = oversample(vectors, np.arange(62) < 2, ratio, 0)
    assert (positive.sum(), (~positive).sum()) == (positives, 60)
    x, y = resampled[62:].T
    assert y == pytest.approx(2 * x)
    assert ((x > 0) & (x < 2)).all()


def test_smote_adds_nothing_where_positives_are_plenty():
    assert len(oversample(np.eye(10), np.arange(10) < 4, 2, 0)[0]) == 10


def test_smote_sees_only_the_training_fold(monkeypatch):
    seen = []

    def watched(vectors, positive, ratio, seed):
        seen.append(int(positive.sum()))
        return oversample(vectors, positive, ratio, seed)

    monkeypatch.setattr("mlcore.classifiers.doc2vec.oversample", watched)
    create("doc2vec-logistic", dimensions=8).fit(*training_set(unlabelled=40))
    assert seen == [24]  # of 30


def test_inference_reaches_the_optimum_worked_out_by_hand(monkeypatch):
    # One word, which is also all the noise: 1 - s(d) = 5 s(d), so s(d) = 1/6 and d = -ln 5.
    monkeypatch.setattr("mlcore.classifiers.doc2vec._RIDGE", 0)
    weights = {f"doc2vec.{name}": np.ones((1, 1)) for name in ("output", "noise", "step")}
    assert infer([[0], [0, 0, 0]], weights) == pytest.approx(np.full((2, 1), -np.log(5)), abs=1e-3)


def test_bayes_margins_are_scikit_learns_log_odds():
    vectors, positive = np.random.default_rng(0).normal(size=(40, 3)), np.arange(40) < 10
    model = create("doc2vec-bayes")
    model.weights = {}
    model.fit_vectors(vectors, positive, print)
    expected = GaussianNB().fit(vectors, positive).predict_log_proba(vectors) @ [-1, 1]
    assert model.vector_margins(vectors) == pytest.approx(expected)
