"""Every screening method on one split, and two papers' results under their own protocols and fair ones.

    python -m benchmarks.methods --data DIR [--parts table protocol abstracts] [--methods NAME ...]

The rows that build on the starter are run only when PORTAL_STARTER_DIR names one trained to the end of 2023.
"""

import argparse
import os
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import average_precision_score, precision_recall_curve, precision_recall_fscore_support
from sklearn.model_selection import GroupShuffleSplit, train_test_split

from mlcore.classifiers import METHODS, create
from mlcore.classifiers.doc2vec import Doc2vecClassifier, Labels, oversample
from mlcore.classifiers.doc2vec_baselines import Doc2vecBayes, Doc2vecLogistic, Doc2vecSVM
from mlcore.classifiers.doc2vec_cnn import Doc2vecTextCNN
from mlcore.classifiers.neonet import NeoNet
from mlcore.classifiers.settings import Value
from mlcore.classifiers.tokens import cut
from mlcore.screening.training.data import Post, read_labelled
from mlcore.training_data import read_lines

UNLABELLED = 50_000
PAPER_NEGATIVES = 9_130
ABSTRACTS = 625  # a fifth is held back, which leaves the paper's 500 for the graph

Row = Sequence[object]


@dataclass(frozen=True)
class Split:
    """`others` is every earlier headline that is not a known positive, shuffled."""

    positives: list[Post]
    others: list[Post]
    test: list[Post]

    @classmethod
    def read(cls, data: Path, seed: int) -> "Split":
        earlier = read_labelled(data, "stream/2020-2023")
        others = [earlier[row] for row in np.random.default_rng(seed).permutation(len(earlier))]
        test = [post for post in read_labelled(data, "stream/2024") if post.label is not None]
        return cls([post for post in earlier if post.label], [post for post in others if not post.label], test)

    @property
    def truth(self) -> Labels:
        return np.array([post.label for post in self.test])


def texts_of(posts: Sequence[Post]) -> list[str]:
    return [post.text for post in posts]


def verdicts(truth: Labels, flagged: Labels) -> tuple[float, float, float]:
    """Precision, recall and F1."""
    return precision_recall_fscore_support(truth, flagged, average="binary", zero_division=0)[:3]


def best_f1(truth: Labels, scores: NDArray[np.float64]) -> float:
    precision, recall, _ = precision_recall_curve(truth, scores)
    return float((2 * precision * recall / np.maximum(precision + recall, 1e-12)).max())


def runs(names: Sequence[str]) -> Iterator[tuple[str, str, dict[str, Value]]]:
    for name in names:
        if name == "cascade":
            yield "cascade, from scratch", name, {"from_scratch": True}
        if "from_scratch" not in METHODS[name].defaults:
            yield name, name, {}
        elif os.environ.get("PORTAL_STARTER_DIR") and METHODS[name].available:
            yield f"{name}, on the starter", name, {}


def table(split: Split, names: Sequence[str], seed: int) -> Iterator[Row]:
    yield "method", "AP", "AP less the largest case", "F1", "best F1", "training, CPU s", "headlines a CPU s"
    posts = split.positives + split.others[:UNLABELLED]
    y, cases = [1 if post.label else -1 for post in posts], [post.case for post in posts]
    truth, test = split.truth, texts_of(split.test)
    test_cases = [post.case for post in split.test if post.label]
    largest = max(test_cases, key=test_cases.count)
    rest = np.array([post.case != largest for post in split.test])
    for label, name, settings in runs(names):
        model = create(name, seed=seed, **settings)
        start = time.process_time()
        model.fit(texts_of(posts), y, groups=cases, unlabelled_weight=len(split.others) / UNLABELLED)
        trained = time.process_time()
        scores = model.score(test)
        speed = len(test) / (time.process_time() - trained)
        ranking = average_precision_score(truth, scores), average_precision_score(truth[rest], scores[rest])
        f1 = verdicts(truth, scores >= model.threshold)[2], best_f1(truth, scores)
        yield label, *ranking, *f1, round(trained - start), f"{round(speed, -2):,.0f}"


def protocol(split: Split, seed: int) -> Iterator[Row]:
    """As in the paper, Doc2vec is pre-trained on other texts, the ratio is 1:1, and a probability of 0.5 flags."""
    yield "classifier", "protocol", "precision", "recall", "F1", "AP"
    posts = split.positives + [post for post in split.others if post.label is False][-PAPER_NEGATIVES:]
    shared = Doc2vecLogistic(seed=seed)
    shared.pretrain([cut(post.text) for post in split.others[:UNLABELLED]], lambda fraction: None)
    vectors, later = (shared.vectors([cut(post.text) for post in part]) for part in (posts, split.test))
    positive = np.array([post.label for post in posts])

    leaked = train_test_split(*oversample(vectors, positive, 1, seed), test_size=0.2, random_state=seed)
    groups = [post.case or post.id for post in posts]
    train, test = next(GroupShuffleSplit(1, test_size=0.2, random_state=seed).split(vectors, groups=groups))
    fair = oversample(vectors[train], positive[train], 1, seed)
    trials = [
        ((leaked[0], leaked[2]), {"the paper's: SMOTE, then a random split": (leaked[1], leaked[3])}),
        (
            fair,
            {"split by case, then SMOTE": (vectors[test], positive[test]), "that model on 2024": (later, split.truth)},
        ),
    ]
    kinds: list[type[Doc2vecClassifier]] = [Doc2vecTextCNN, Doc2vecBayes, Doc2vecSVM, Doc2vecLogistic]
    for kind in kinds:
        for training, tests in trials:
            model = kind(seed=seed)
            model.weights = {}
            model.fit_vectors(*training, lambda fraction: None)
            for name, (inputs, truth) in tests.items():
                margins = np.concatenate([model.vector_margins(part) for part in np.array_split(inputs, 500)])
                yield kind.method, name, *verdicts(truth, margins > 0), average_precision_score(truth, margins)


def abstracts(data: Path, seed: int) -> Iterator[Row]:
    yield "rule", "recall (the paper's “precision”)", "precision", "F1", "negatives flagged"
    rng = np.random.default_rng(seed)
    covid, other = (read_lines(data / f"english/{name}_abstracts.jsonl.gz") for name in ("covid", "other"))
    # Without repeats, so that no abstract is on both sides.
    yes, no = (rng.permutation(sorted({row["text"] for row in rows})).tolist() for rows in (covid, other))
    model = NeoNet(seed=seed).fit(yes[:ABSTRACTS] + no[:ABSTRACTS], [1] * ABSTRACTS + [-1] * ABSTRACTS)
    test = yes[ABSTRACTS:] + no[ABSTRACTS:]
    truth = np.arange(len(test)) < len(yes) - ABSTRACTS
    support, _ = model.measure(test)
    rules = {f"support ≥ {least}": support >= least for least in (5, 15, 25)}
    rules["chosen: support ≥ {support}, confidence ≥ {confidence:.2f}".format(**model.minimums)] = model.predict(test)
    for name, flagged in rules.items():
        precision, recall, f1 = verdicts(truth, flagged)
        yield name, recall, precision, f1, float(flagged[~truth].mean())


def show(rows: Iterator[Row]) -> None:
    header = next(rows)
    for row in (header, ["---"] * len(header)):
        print("|", " | ".join(map(str, row)), "|")
    for row in rows:
        print("|", " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row), "|", flush=True)
    print()


def main() -> None:
    parts = ["table", "protocol", "abstracts"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--methods", nargs="+", choices=list(METHODS), default=list(METHODS))
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for library in ("torch", "gensim", "imblearn"):  # so that the first method is not charged for loading them
        import_module(library)
    split = Split.read(options.data, options.seed)
    results = {
        "table": table(split, options.methods, options.seed),
        "protocol": protocol(split, options.seed),
        "abstracts": abstracts(options.data, options.seed),
    }
    for part in options.parts:
        show(results[part])


if __name__ == "__main__":
    main()
