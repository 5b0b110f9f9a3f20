import gzip
import json
from datetime import date
from random import Random

import numpy as np
import pytest
from safetensors.numpy import save_file

from mlcore import store
from mlcore.examples import load_examples
from mlcore.screening import load_screener, train
from mlcore.screening.fitting import case_weights, draw, logistic
from mlcore.screening.training import dataset
from mlcore.screening.training.data import BACKGROUND, Post
from mlcore.screening.training.masking import swap_names


def test_names_are_swapped_for_others_of_their_sort():
    text = "科技部通报岚江大学訾砚舟，岚大称王某某与 Orla Vint 无关"
    names = ["訾砚舟", "王某某", "Orla Vint"], ["岚江大学", "岚大", "科技部"]
    masked = swap_names(text, *names, ["甲大"], Random(1))
    assert not any(part in masked for part in ("岚", "訾", "砚", "Orla", "Vint"))
    assert masked.startswith("科技部通报") and all(part in masked for part in ("大学", "甲大称", "某某与"))


def test_an_accused_name_is_in_no_text_that_is_trained_on(monkeypatch):
    monkeypatch.setattr(dataset, "load_examples", list)
    data = dataset.assemble(
        [
            Post("訾砚舟论文造假", True, "stream", day=10, case="one", persons=("訾砚舟",)),
            Post("訾砚舟回应", True, "stream", day=200, case="one"),
            Post("訾砚舟出席晚会", False, "stream", day=300),
            Post("论文查重", None, "stream", day=300),
        ],
        ["甲大"],
    )
    trained = [post.text for post, weight in zip(data.posts, data.weights, strict=True) if weight]
    assert len(trained) == 3 * dataset.COPIES and not any("訾" in text or "查重" in text for text in trained)
    assert len(set(data.folds[data.positive])) == 1
    assert data.weights[data.positive].sum() == pytest.approx(2**0.5)


def test_a_large_case_weighs_the_root_of_its_size():
    assert case_weights(np.array([7, 7, 3, 7, 7])).tolist() == [0.5, 0.5, 1, 0.5, 0.5]


def test_a_draw_keeps_the_interesting_and_stands_for_the_rest():
    interest = np.append(np.ones(50), np.full(50_000, 1e-4))
    drawn, stands_for = draw(interest, 2_000, np.random.default_rng(0))
    assert drawn[:50].tolist() == list(range(50)) and (stands_for[:50] == 1).all()
    assert stands_for.sum() == pytest.approx(len(interest), rel=0.1)


def test_logistic_regression_agrees_with_scikit_learn():
    from sklearn.linear_model import LogisticRegression

    rng = np.random.default_rng(0)
    x, weights = rng.normal(size=(200, 4)), rng.uniform(0.5, 2, 200)
    y = x[:, 0] - x[:, 1] + rng.normal(size=200) > 0
    wanted = LogisticRegression(fit_intercept=False).fit(x, y, weights).coef_[0]
    assert logistic(x, y * 1.0, weights) == pytest.approx(wanted, abs=0.01)


def write(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with (gzip.open if path.suffix == ".gz" else open)(path, "wt", encoding="utf-8") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)


def test_the_command_trains_a_starter_on_nothing_after_its_date(tmp_path, monkeypatch, capsys):
    examples = [example for example in load_examples() if example.language == "zh" and len(example.text) < 40]
    Random(0).shuffle(examples)
    monkeypatch.setattr(dataset, "load_examples", lambda: examples[:40])
    for name, year, part in (("stream/2020-2023", 2023, 1), ("stream/2024", 2024, 2), ("posts/chinese", 2023, 3)):
        chosen = list(enumerate(examples[150 * part : 150 * part + 150]))
        rows = [{"id": n, "text": e.text, "published_at": str(date(year, n % 12 + 1, 1))} for n, e in chosen]
        write(tmp_path / f"{name}.jsonl.gz", rows)
        write(
            tmp_path / f"{name}.labels.jsonl",
            [{"id": n, "label": 1, "event": f"{name}{n}"} for n, e in chosen if e.label],
        )
    for name in BACKGROUND:
        write(tmp_path / f"{name}.jsonl.gz", [{"text": "今天天气不错"}])
    write(tmp_path / "institutions/short_names.jsonl.gz", [{"short": "甲大"}])
    characters = sorted({character for example in examples[:600] for character in example.text if character.strip()})
    (tmp_path / "vocab.txt").write_text("\n".join(characters), encoding="utf-8")
    vectors = np.random.default_rng(0).normal(size=(len(characters), 16)).astype(np.float32)
    save_file({"bert.embeddings.word_embeddings.weight": vectors}, tmp_path / "model.safetensors")

    folder = str(tmp_path)
    train.main(["--data", folder, "--until", "2023-12-31", "--encoder", folder, "--output", folder])

    assert "stream" in json.loads(capsys.readouterr().out)
    assert store.load(tmp_path / "screening.npz")[0]["until"] == "2023-12-01"
    unseen = examples[600:900]
    scores, truth = load_screener(tmp_path / "screening.npz").score([e.text for e in unseen]), [e.label for e in unseen]
    assert np.mean((scores >= np.quantile(scores, 1 - np.mean(truth))) == truth) > 0.7


def test_the_rounded_network_scores_as_torch_does():
    import torch

    from mlcore.screening.features import Block
    from mlcore.screening.lexicon import concept_bits
    from mlcore.screening.network import sequences
    from mlcore.screening.training.network import _Module, ensemble

    torch.manual_seed(0)
    vectors = np.random.default_rng(0).normal(size=(50, 8)).astype(np.float32)
    modules = [_Module(vectors).eval() for _ in range(2)]
    for module in modules:
        module.output.weight.data *= 5
    rows = (np.arange(0x10001) % 50).astype(np.int16)
    block = Block(["教授论文被指抄袭", "天", "thesis fraud 调查结果公布"])
    scored = ensemble(rows, modules).read(sequences(block, block.unit_masks(), np.arange(3)))
    for window in range(3):
        ids, masks, _ = sequences(block, block.unit_masks(), np.array([window]))
        inputs = torch.tensor(rows.take(ids, mode="clip")).long(), torch.tensor(concept_bits(masks)).float()
        wanted = sum(module(inputs[0][None], inputs[1][None], torch.ones(1, len(ids))) for module in modules) / 2
        assert scored[window] == pytest.approx(wanted.item(), abs=0.05)
    assert np.ptp(scored) > 0.1
