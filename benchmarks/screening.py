"""Accuracy and speed of screening on 2024, with a starter that was trained on nothing later than 2023.

python -m mlcore.screening.train --data DIR --until 2023-12-31 --output STARTER
PORTAL_STARTER_DIR=STARTER OMP_NUM_THREADS=1 python -m benchmarks.screening --data DIR [PART ...]
"""

import argparse
import time
from collections import Counter
from collections.abc import Callable
from datetime import date
from functools import cache
from pathlib import Path

import numpy as np

from mlcore import store
from mlcore.classifiers import create
from mlcore.screening import STARTER, Screener, load_screener
from mlcore.screening.context import FLOOR, with_context
from mlcore.screening.linear import Floats
from mlcore.screening.training.data import POSTS, STREAMS, Post, read_labelled
from mlcore.screening.training.figures import figures
from mlcore.training_data import read_lines

NEW_YEAR, MIDYEAR = date(2024, 1, 1).toordinal(), date(2024, 7, 1).toordinal()
read = cache(read_labelled)


def screen(model: Screener, posts: list[Post]) -> Floats:
    texts = [post.text for post in posts]
    return with_context(texts, np.array([post.day for post in posts]), model.score(texts))[0]


def show(name: str, model: Screener, posts: list[Post], without: str | None = None) -> None:
    print(f"{name:44}", figures(posts, screen(model, posts), model.threshold, without), flush=True)


def accuracy(data: Path) -> None:
    model, stream = load_screener(), read(data, STREAMS[1])
    own = model.score([post.text for post in stream])
    show("stream/2024", model, stream)
    largest = Counter(post.case for post in stream if post.label).most_common(1)[0][0]
    show("  without its largest case", model, stream, largest)
    print(f"{'  without context':44}", figures(stream, own, model.threshold))
    print(f"  share at or over the context floor: {np.mean(own >= FLOOR):.2%}")
    show("posts/chinese, 2024", model, [post for post in read(data, POSTS) if post.day >= NEW_YEAR])
    show("posts/english", model, read(data, "posts/english"))


def long_posts(data: Path) -> None:
    """Articles of 5,000 characters, each joined from ordinary posts of 2024, alone and with one case put inside."""
    model, rng = load_screener(), np.random.default_rng(0)
    posts = [post for post in read(data, POSTS) if post.day >= NEW_YEAR]
    ordinary = [post.text for post in posts if post.label is False]
    cases = [post.text for post in posts if post.label]
    articles = [
        "\n".join(ordinary[row] for row in rng.choice(len(ordinary), 150))[:5000] for _ in range(4 * len(cases))
    ]
    planted = [f"{text[:2500]}\n{case}\n{text[2500:]}" for text, case in zip(articles, cases * 4, strict=True)]
    sets = {"articles of ordinary posts": articles, "the same with one case inside": planted}
    for name in ("emo_smp2020", "ner_weibo", "ner_cluener", "ner_uner"):
        sets[f"{name}/dev"] = [row["text"] for row in read_lines(data / name / "dev.jsonl.gz")]
    for name, texts in sets.items():
        print(f"{name:44} {np.count_nonzero(model.score(texts) >= model.threshold)} of {len(texts)} flagged")


def from_scratch(data: Path) -> None:
    earlier = read(data, STREAMS[0])
    positives = [post.text for post in earlier if post.label]
    for run in range(3):
        rng = np.random.default_rng(run)
        texts = [positives[row] for row in rng.choice(len(positives), 50, replace=False)]
        texts += [earlier[row].text for row in rng.choice(len(earlier), 50_000, replace=False)]
        model = create(from_scratch=True).fit(texts, [1] * 50 + [-1] * 50_000)
        show(f"50 seeds, 50,000 unlabelled, draw {run + 1}", model, read(data, STREAMS[1]))


def retraining(data: Path) -> None:
    starter = load_screener()
    for name in (STREAMS[1], POSTS):
        early = [post for post in read(data, name) if NEW_YEAR <= post.day < MIDYEAR]
        late = [post for post in read(data, name) if post.day >= MIDYEAR]
        labels = np.full(len(early), -1)
        for row in np.argsort(-screen(starter, early))[:300]:
            labels[row] = -1 if early[row].label is None else early[row].label
        texts, cases = [post.text for post in early], [post.case for post in early]
        show(f"{name}, late 2024: starter", starter, late)
        show("  retrained on the top 300 of early 2024", create().fit(texts, labels, groups=cases), late)
        show(
            "  on the positives among them alone", create().fit(texts, np.where(labels == 1, 1, -1), groups=cases), late
        )


def speed(data: Path) -> None:
    def timed(name: str, work: Callable[[], object], times: int = 3) -> None:
        seconds = []
        for _ in range(times):
            start = time.process_time()
            work()
            seconds.append(time.process_time() - start)
        print(f"{name:44} {np.median(seconds) * 1000:,.1f} ms of CPU")

    model, stream = load_screener(), read(data, STREAMS[1])
    long = [post.text for post in read(data, POSTS)]
    timed("load", load_screener)
    timed(f"score and context, {len(stream):,} headlines", lambda: screen(model, stream))
    timed(f"score, longer posts, {sum(map(len, long)):,} characters", lambda: model.score(long))
    timed("score, one likely headline", lambda: model.score(["某高校教授被举报论文造假 校方回应"]), 101)
    texts = [post.text for post in read(data, STREAMS[0]) + stream]
    labels = [1 if post.label else -1 for post in read(data, STREAMS[0]) + stream]
    timed(f"retrain, {len(texts):,} posts", lambda: create().fit(texts, labels), 1)


PARTS = {part.__name__: part for part in (accuracy, long_posts, from_scratch, retraining, speed)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"some of {', '.join(PARTS)}; all by default")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    if store.load(store.shipped(STARTER))[0]["until"] >= "2024" and options.parts != ["speed"]:
        parser.error("this starter has seen 2024; point PORTAL_STARTER_DIR at one trained with --until 2023-12-31")
    for name in options.parts or PARTS:
        PARTS[name](options.data)


if __name__ == "__main__":
    main()
