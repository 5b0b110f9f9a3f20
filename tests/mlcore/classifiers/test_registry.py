import pytest

from mlcore import store
from mlcore.classifiers import METHODS, BadSetting, create, load
from tests.mlcore.classifiers.planted import training_set


@pytest.mark.parametrize(
    ("method", "settings", "name", "code"),
    [
        ("magic", {}, "method", "unknown"),
        ("neonet", {"ratio": 1}, "ratio", "unknown"),
        ("doc2vec-svm", {"ratio": 6}, "ratio", "choice"),
        ("doc2vec-svm", {"ratio": True}, "ratio", "type"),
        ("textcnn", {"epochs": "3"}, "epochs", "type"),
        ("textcnn", {"epochs": 0}, "epochs", "range"),
        ("nnpu", {"prior": float("nan")}, "prior", "range"),
    ],
)
def test_a_bad_setting_is_named(method, settings, name, code):
    with pytest.raises(BadSetting, match=name) as caught:
        create(method, **settings)
    assert (caught.value.name, caught.value.code) == (name, code)


def test_settings_fall_back_to_their_defaults():
    assert create("nnpu", prior=0, seed=7).get_params() == METHODS["nnpu"].defaults | {"seed": 7}


@pytest.mark.parametrize(("texts", "y"), [(["a", "b"], [1]), (["a"], [2])])
def test_bad_labels_are_refused(texts, y):
    with pytest.raises(ValueError, match="label"):
        create("neonet").fit(texts, y)


def test_a_file_of_another_kind_is_refused(tmp_path):
    store.save(tmp_path / "other.npz", {"kind": "other"}, {})
    with pytest.raises(store.ModelFileError):
        load(tmp_path / "other.npz")


def test_a_signal_at_the_end_of_a_long_text_is_found():
    model = create("bagging-pu", bags=2).fit(*training_set())
    text = "天气降温。" * 400 + "。" * 600 + "教授论文造假，举报撤稿"
    assert model.predict([text, text[:2000]]).tolist() == [True, False]
    assert {text[start:end] for start, end in model.explain(text)} >= {"论文"}
