"""What every method in the registry promises."""

import subprocess
import sys

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.metrics import average_precision_score

from mlcore.classifiers import METHODS, TooFewLabels, create, load
from tests.mlcore.classifiers.planted import NEGATIVES, POSITIVES, SIGNAL, training_set

SMALL = {"rounds": 2, "topics": 4, "bags": 3, "dimensions": 16, "from_scratch": True, "top_share": 0.1}
TEXTS = POSITIVES + NEGATIVES
TRUTH = [1] * len(POSITIVES) + [0] * len(NEGATIVES)
ODD = ["", " \n", "。。。", "x", "\ud800论文\0造假", "😀" * 50, "café ＡＢＣ 論文", "，".join(NEGATIVES * 2)]


@pytest.fixture(scope="module", params=METHODS)
def untrained(request):
    settings = {name: value for name, value in SMALL.items() if name in METHODS[request.param].defaults}
    if request.param == "encoder":
        settings["model"] = request.getfixturevalue("bert_folder")
    return create(request.param, **settings)


@pytest.fixture(scope="module")
def model(untrained):
    return clone(untrained).fit(*training_set())


def test_learns_a_planted_signal_from_positives_and_unlabelled_texts(model):
    assert average_precision_score(TRUTH, model.score(TEXTS)) > 0.95
    assert model.predict(POSITIVES).mean() >= 0.5  # six held-back positives place the threshold only roughly
    assert model.predict(NEGATIVES).mean() <= 0.05


def test_learns_from_positives_and_negatives_alone(untrained):
    model = clone(untrained).fit(*training_set(negatives=60, unlabelled=0))
    assert average_precision_score(TRUTH, model.score(TEXTS)) > 0.8  # chance is 0.2


def test_the_same_seed_gives_the_same_model_and_progress_only_rises(untrained, model):
    steps = []
    again = clone(untrained).fit(*training_set(), progress=steps.append)
    assert np.array_equal(again.score(TEXTS), model.score(TEXTS))
    assert again.threshold == model.threshold
    assert steps == sorted(steps)
    assert (steps[0], steps[-1]) == (0, 1)
    assert len(set(steps)) > 3


def test_a_score_does_not_depend_on_the_batch(model):
    texts = TEXTS + ODD
    scores = model.score(texts)
    assert ((scores >= 0) & (scores <= 1)).all()
    assert np.array_equal(scores, [model.score([text])[0] for text in texts])
    assert np.array_equal(scores, model.score(texts[::-1])[::-1])
    assert model.score([]).shape == (0,)


def test_a_text_without_words_is_not_flagged(model):
    assert not model.predict(ODD[:3]).any()


def test_explains_with_the_planted_words(model):
    mixed = [f"{noise[:11]}，{text}" for text, noise in zip(POSITIVES, NEGATIVES, strict=False)]  # 4 words in 10
    found = [text[start:end] for text in mixed for start, end in model.explain(text)]
    assert len(found) >= len(mixed)
    assert np.mean([any(word in reason or reason in word for word in SIGNAL) for reason in found]) > 0.55
    for text in ODD:
        assert all(0 <= start < end <= len(text) for start, end in model.explain(text))


def test_a_saved_model_scores_the_same(model, tmp_path):
    model.save(tmp_path / "model.npz")
    loaded = load(tmp_path / "model.npz")
    assert (type(loaded), loaded.get_params(), loaded.threshold) == (type(model), model.get_params(), model.threshold)
    assert np.array_equal(loaded.score(TEXTS + ODD), model.score(TEXTS + ODD))


def test_progress_can_cancel(untrained):
    def cancel(fraction):
        if 0 < fraction < 1:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        clone(untrained).fit(*training_set(), progress=cancel)


def test_too_few_positives_are_refused(untrained):
    with pytest.raises(TooFewLabels) as caught:
        untrained.fit(POSITIVES[:3] + NEGATIVES, [1] * 3 + [-1] * len(NEGATIVES))
    assert (caught.value.found, caught.value.which) == (3, "positives")


def test_scoring_a_saved_network_loads_no_learning_library(tmp_path):
    create("topic-pu", rounds=1, topics=2).fit(*training_set(unlabelled=50)).save(tmp_path / "model.npz")
    code = (
        "import sys, pathlib, mlcore.classifiers as c; c.load(pathlib.Path(sys.argv[1])).score(['text']);"
        "print([name for name in ('torch', 'gensim', 'sklearn', 'scipy', 'networkx') if name in sys.modules])"
    )
    result = subprocess.run([sys.executable, "-c", code, tmp_path / "model.npz"], capture_output=True, text=True)
    assert result.stdout.strip() == "[]", result.stderr
