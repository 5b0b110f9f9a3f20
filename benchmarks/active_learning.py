"""Labels needed, from five seed positives, to find 90% of the positives of `stream/2020-2023`, beside ASReview.

    OMP_NUM_THREADS=1 python -m benchmarks.active_learning --data DIR [--runs 3]

The peer is ASReview 3.0.8's default model, ELAS u4, rebuilt from its settings on the scikit-learn classes that it
wraps, and given jieba words. The shipped starter has seen these posts, so it is not used. Every method gets the same
seeds and batch sizes, and only posts that it had labelled count as found.
"""

import argparse
import math
from collections.abc import Callable
from pathlib import Path
from statistics import median

import numpy as np
import rjieba
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from mlcore.classifiers import create
from mlcore.examples import load_examples
from mlcore.learning.ranking import Labelled, Ranker
from mlcore.screening.training.data import STREAMS, read_labelled

Truth = NDArray[np.bool_]
Chooser = Callable[[list[int], int], list[int]]
"""From the rows labelled so far and a batch size, the rows to label next."""

SEEDS = 5
GOALS = (0.5, 0.8, 0.9)
GIVE_UP = 100_000


def asreview(texts: list[str], truth: Truth) -> Chooser:
    vectoriser = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, max_df=0.95)
    matrix = vectoriser.fit_transform(" ".join(rjieba.cut(text)) for text in texts)

    def choose(done: list[int], count: int) -> list[int]:
        y = truth[done]
        weights = np.where(y, 1, y.sum() / (9.8 * (~y).sum()))
        used = np.unique(matrix[done].indices)  # the other weights would stay zero
        model = LinearSVC(C=0.11, random_state=0).fit(matrix[done][:, used], y, weights * len(y) / weights.sum())
        coefficients = np.zeros(matrix.shape[1])
        coefficients[used] = model.coef_[0]
        margins = matrix @ coefficients
        margins[done] = -np.inf
        best = np.argpartition(-margins, count)[:count]
        return best[np.argsort(-margins[best])].tolist()

    return choose


def portal(texts: list[str], truth: Truth, scores: NDArray[np.float64] | None) -> Chooser:
    ranker = Ranker(texts, scores)

    def choose(done: list[int], count: int) -> list[int]:
        labelled = [Labelled(texts[row], bool(truth[row]), 0 if scores is None else scores[row]) for row in done]
        return [pick.position for pick in ranker.rank(labelled, count, skip=done)]

    return choose


def scores_from_written_examples(texts: list[str]) -> NDArray[np.float64]:
    """A stand-in for the starter that has seen no real label."""
    examples = load_examples()
    labels = [int(example.label) for example in examples] + [-1] * len(texts)
    return create(from_scratch=True).fit([example.text for example in examples] + texts, labels).score(texts)


def labels_needed(choose: Chooser, truth: Truth, run: int) -> list[float]:
    """For each goal, the labels given after the seeds. ASReview cannot start without negatives, so all get five."""
    rng = np.random.default_rng(run)
    done = [int(row) for rows in (truth, ~truth) for row in rng.choice(np.flatnonzero(rows), SEEDS, replace=False)]
    wanted = [math.ceil(goal * truth.sum()) for goal in GOALS]
    while truth[done].sum() < wanted[-1] and len(done) < GIVE_UP:
        done += choose(done, max(20, len(done) // 20))
    places = np.flatnonzero(truth[done]) + 1 - 2 * SEEDS
    return [int(places[count - 1]) if count <= len(places) else math.inf for count in wanted]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--runs", type=int, default=3, help="how many draws of seeds")
    options = parser.parse_args()
    posts = [post for post in read_labelled(options.data, STREAMS[0]) if post.label is not None]
    texts, truth = [post.text for post in posts], np.array([post.label for post in posts])
    print(f"{len(texts):,} posts, {truth.sum()} positive. Median labels to find {GOALS}, then each run's for the last.")
    methods: dict[str, Callable[[], Chooser]] = {
        "ASReview's default": lambda: asreview(texts, truth),
        "portal, no model": lambda: portal(texts, truth, None),
        "portal, model from written examples": lambda: portal(texts, truth, scores_from_written_examples(texts)),
    }
    for name, build in methods.items():
        choose = build()
        runs = [labels_needed(choose, truth, run) for run in range(options.runs)]
        print(
            f"{name:38}", [median(column) for column in zip(*runs, strict=True)], [run[-1] for run in runs], flush=True
        )


if __name__ == "__main__":
    main()
