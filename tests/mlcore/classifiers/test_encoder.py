import shutil

import numpy as np
import pytest

from mlcore import store
from mlcore.classifiers import create, load
from mlcore.classifiers.encoder import blend
from tests.mlcore.classifiers.planted import NEGATIVES, POSITIVES, training_set


@pytest.fixture(scope="module")
def model(bert_folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("mlcore.classifiers.bert._RATE", 3e-3)  # random weights need larger steps than pre-trained ones
        return create("encoder", model=bert_folder, from_scratch=True, top_share=0.1, epochs=5).fit(*training_set())


@pytest.fixture
def requests(monkeypatch, bert_folder):
    """Whether each request for a model was held to local files. None of them is carried out."""
    local_only = []

    def refuse(name, **options):
        local_only.append(options["local_files_only"])
        raise OSError

    monkeypatch.setattr("mlcore.classifiers.bert.AutoModel.from_pretrained", refuse)
    return local_only


def test_blend_by_hand():
    # Odds of 9 and of 1/81 have a geometric mean of 1/3, which is a chance of 1/4.
    assert blend(np.array([0.9]), np.log([1 / 81]), 0.2) == pytest.approx(0.2 + 0.8 / 4)


def test_only_the_top_of_the_cascades_scores_changes(model):
    first, final = model.cascade.score(POSITIVES + NEGATIVES), model.score(POSITIVES + NEGATIVES)
    top = first > model.gate
    assert 20 <= top.sum() < 50
    assert np.array_equal(first != final, top)
    assert final[top].min() > final[~top].max()


def test_the_encoder_itself_learns_the_signal(model):
    positives, negatives = ([model.reranker.logit(text) for text in texts] for texts in (POSITIVES, NEGATIVES))
    assert np.median(positives) > np.quantile(negatives, 0.9)


def test_of_a_long_text_the_encoder_reads_the_suspect_part(model):
    assert POSITIVES[0] in model._excerpt("。".join([*NEGATIVES[:30], POSITIVES[0], *NEGATIVES[30:60]]))


def test_only_training_with_permission_may_download(requests, model, tmp_path):
    for allowed in (False, True):
        with pytest.raises(store.ModelFileError, match="allow its download"):
            create("encoder", allow_download=allowed).fit(*training_set())
    header, arrays = model.dump()
    header["settings"] |= {"model": "example/model", "allow_download": True}
    store.save(tmp_path / "model.npz", header, arrays)
    with pytest.raises(store.ModelFileError):
        load(tmp_path / "model.npz")
    assert requests == [True, False, True]


def test_a_folder_without_safetensors_is_refused(bert_folder, tmp_path):
    shutil.copy(f"{bert_folder}/config.json", tmp_path)
    (tmp_path / "pytorch_model.bin").write_bytes(b"never opened")
    with pytest.raises(store.ModelFileError, match="safetensors"):
        create("encoder", model=str(tmp_path)).fit(*training_set())
