"""Times `analyze --only score` and `import_posts` beside the analyst's script, whole process against whole process.

python -m benchmarks.speed --data DIR [--repeats N] [--only NAME…]
"""

import argparse
import gzip
import os
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PORTAL = [sys.executable, ROOT / "manage.py"]
ANALYST = [sys.executable, ROOT / "benchmarks" / "analyst.py"]
INPUTS = {
    "small": (["stream/2024"], 1000),
    "headlines": (["stream/2024"], None),
    "long": (["posts/chinese"], None),
    "all": (["stream/2020-2023", "stream/2024"], None),
}


def timed(command: list[str | Path], folder: Path) -> tuple[float, float]:
    """Seconds on the clock, and peak memory in MB."""
    started = time.perf_counter()
    environment = os.environ | {"PORTAL_DATA_DIR": str(folder)}
    process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"Failed: {command}")
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def compare(posts: Path, work: Path, repeats: int) -> dict[str, list[tuple[float, float]]]:
    """The best run of each, taken in turns. Imports start from an empty store."""
    commands: dict[str, list[list[str | Path]]] = {
        "analyze": [[*PORTAL, "analyze", posts, "--only", "score"], [*ANALYST, "score", posts, work / "model"]],
        "import": [[*PORTAL, "import_posts", posts], [*ANALYST, "import", posts, work / "model", work / "run/peer.db"]],
    }
    runs: dict[str, list[list[tuple[float, float]]]] = {task: [] for task in commands}
    for _ in range(repeats):
        for task, pair in commands.items():
            shutil.copytree(work / "empty", work / "run")
            runs[task].append([timed(command, work / "run") for command in pair])
            shutil.rmtree(work / "run")
    return {task: [min(side) for side in zip(*found, strict=True)] for task, found in runs.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--only", nargs="+", choices=INPUTS, default=list(INPUTS))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        work, past = Path(name), options.data / "stream" / "2020-2023"
        timed([*ANALYST, "train", f"{past}.jsonl.gz", f"{past}.labels.jsonl", work / "model"], work)
        timed([*PORTAL, "export_posts"], work / "empty")
        print(
            "| input | posts | command | portal s | script s | ratio | portal MB | script MB |\n" + "| --- " * 8 + "|"
        )
        for label in options.only:
            files, limit = INPUTS[label]
            with (work / "posts.jsonl").open("wb") as joined:
                count = 0
                for file in files:
                    with gzip.open(options.data / f"{file}.jsonl.gz") as lines:
                        for line in islice(lines, limit):
                            count += bool(joined.write(line))
            for task, (ours, peer) in compare(work / "posts.jsonl", work, options.repeats).items():
                figures = f"{ours[0]:.2f} | {peer[0]:.2f} | {peer[0] / ours[0]:.1f}× | {ours[1]:.0f} | {peer[1]:.0f}"
                print(f"| {label} | {count:,} | {task} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
