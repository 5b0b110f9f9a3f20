"""The segmenter's accuracy, speed and loading time beside jieba's, and the keyword extractor's speed.

OMP_NUM_THREADS=1 python -m benchmarks.words --data DIR
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate
from pathlib import Path

import jieba
import jieba.analyse
import rjieba

from benchmarks.names import f1
from mlcore.training_data import read_lines
from mlcore.words import Segmenter, keywords

Cutter = Callable[[Sequence[str]], list[list[str]]]
_LOAD = "import time, numpy; t = time.process_time(); {}; print(time.process_time() - t)"


def _spans(words: Sequence[str]) -> list[tuple[int, int]]:
    sizes = [len(word) for word in words if not word.isspace()]
    return [(end - size, end) for size, end in zip(sizes, accumulate(sizes), strict=True)]


def word_f1(found: Sequence[Sequence[str]], wanted: Sequence[Sequence[str]]) -> float:
    return f1(map(_spans, found), map(_spans, wanted))


def _seconds(cut: Cutter, texts: Sequence[str]) -> float:
    """The least CPU time of three runs."""
    times = []
    for _ in range(3):
        start = time.process_time()
        cut(texts)
        times.append(time.process_time() - start)
    return min(times)


def _singly(cut: Callable[[str], list[str]]) -> Cutter:
    return lambda texts: [cut(text) for text in texts]


def _loading(statement: str) -> float:
    """The CPU time from the import to the first result, in a new process that has NumPy loaded."""
    command = [sys.executable, "-c", _LOAD.format(statement)]
    return min(float(subprocess.run(command, capture_output=True, check=True).stdout) for _ in range(3))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    data = parser.parse_args().data
    dev = read_lines(data / "seg_gsdsimp" / "dev.jsonl.gz")
    sentences = [row["text"] for row in dev]
    headlines = [row["text"] for row in read_lines(data / "stream" / "2020-2023.jsonl.gz")[::40]]
    ours = Segmenter()
    shortest = Segmenter(model=replace(ours.model, word_weights=0 * ours.model.word_weights))
    cutters: dict[str, Cutter] = {
        "portal": ours.cut_many,
        "portal, shortest path alone": shortest.cut_many,
        "jieba": _singly(jieba.lcut),
        "rjieba": _singly(rjieba.cut),
    }
    print("| segmenter | F1 | dev, KB/s | headlines, KB/s |\n| --- | --- | --- | --- |")
    for name, cut in cutters.items():
        score = word_f1(cut(sentences), [row["words"] for row in dev])
        speeds = [len("".join(texts).encode()) / 1000 / _seconds(cut, texts) for texts in (sentences, headlines)]
        print(f"| {name} | {score:.3f} | {speeds[0]:,.0f} | {speeds[1]:,.0f} |")
    print(f"\nOne sentence a call: {1000 * _seconds(_singly(ours.cut), sentences) / len(sentences):.2f} ms")

    for name, statement in {
        "portal": "from mlcore.words import Segmenter; Segmenter().cut('ab')",
        "jieba": "import jieba; jieba.lcut('ab')",
        "rjieba": "import rjieba; rjieba.cut('ab')",
    }.items():
        print(f"Loading, {name}: {1000 * _loading(statement):.0f} ms")
    extractors: dict[str, Cutter] = {
        "portal": partial(keywords, segmenter=ours),
        "jieba's TF-IDF alone": _singly(partial(jieba.analyse.extract_tags, topK=8)),
    }
    for name, extract in extractors.items():
        print(f"Keywords, {name}: {len(headlines) / _seconds(extract, headlines):,.0f} headlines a second")


if __name__ == "__main__":
    main()
