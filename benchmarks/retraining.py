"""The time and memory of the default retraining with both stream files stored, and the speed of labelling.

    python -m benchmarks.retraining --data DIR [--portal DIR]

The labels are the true ones of every relevant post of the streams and of as many others, the top scored first.
`--portal` keeps the data folder, so that a second run need not import again.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil

from mlcore.screening import load_starter
from mlcore.screening.training.data import STREAMS, read_labelled

MANAGE = Path(__file__).parents[1] / "manage.py"
ANSWERS = 40


def command(*arguments: object) -> str:
    """Run a portal command, and print its time and peak memory."""
    began, peak, cpu = time.perf_counter(), 0, 0.0
    with psutil.Popen(
        [sys.executable, MANAGE, *map(str, arguments)], stdout=subprocess.PIPE, encoding="utf-8"
    ) as child:
        while child.poll() is None:
            with suppress(psutil.Error):
                peak, cpu = max(peak, child.memory_info().rss), sum(child.cpu_times()[:2])
            time.sleep(0.05)
        printed = child.stdout.read()
    if child.returncode:
        sys.exit(f"{arguments[0]} failed")
    print(f"{arguments[0]}: {time.perf_counter() - began:.1f} s, {cpu:.1f} s of CPU, {peak / 2**20:.0f} MB", flush=True)
    return printed


def write_labels(data: Path, path: Path) -> None:
    posts = [post for name in STREAMS for post in read_labelled(data, name)]
    positives, others = ([post for post in posts if post.label is wanted] for wanted in (True, False))
    hardest = np.argsort(-load_starter().score([post.text for post in others]))[: len(positives)]
    rows = [
        {"id": post.id, "text": post.text, "label": post.label} for post in positives + [others[n] for n in hardest]
    ]
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")


def time_labelling() -> None:
    """The server's part of an answer. The page does not wait for it: it already holds the next post."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "opinion_portal.settings"
    import django

    django.setup()
    from django.test import Client

    from annotation.labelling import ranking
    from monitoring.accounts.models import Role, User

    for attempt in ("first", "again"):
        began = time.perf_counter()
        ranking.rerank()
        print(f"ranking the queue ({attempt}): {time.perf_counter() - began:.2f} s")
    client = Client(HTTP_HOST="127.0.0.1")
    user, _new = User.objects.get_or_create(username="benchmark", role=Role.ANNOTATOR)
    client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
    hand, seconds = client.post("/labels/hand/").json()["hand"], []
    for _ in range(ANSWERS):
        began = time.perf_counter()
        hand = client.post("/labels/hand/", {"post": hand[0]["id"], "value": "unsure"}).json()["hand"]
        seconds.append(time.perf_counter() - began)
    print(f"an answer: median {np.median(seconds) * 1000:.0f} ms, slowest {max(seconds) * 1000:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--portal", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = arguments.portal or Path(scratch)
        os.environ["PORTAL_DATA_DIR"], labels = str(folder), folder / "benchmark-labels.jsonl"
        if not labels.exists():
            print(command("import_posts", *(arguments.data / f"{name}.jsonl.gz" for name in STREAMS), "--json"))
            write_labels(arguments.data, labels)
        print(command("import_labels", labels, "--json"))
        print(command("train", "--json"))
        time_labelling()


if __name__ == "__main__":
    main()
