"""Measures watchlists and alerts on the portal itself, in a data folder of its own.

    python benchmarks/replay.py --data DIR alerts [--watch]   days from each case's first post to its first alert
    python benchmarks/replay.py --data DIR roster             what a 5,000-name roster adds to an import

`alerts` imports the 2024 stream a day at a time, with the clock set to that day. Point PORTAL_STARTER_DIR at a starter
trained with `--until 2023-12-31`. With `--watch`, every institution and full name in the cases' labels is on the
watchlist, as each would be on that of its own office.
"""

import argparse
import os
import random
import statistics
import sys
import tempfile
import time
from collections import Counter, defaultdict
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Any
from unittest import mock

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import django

from mlcore.names import is_masked, wordlists
from mlcore.training_data import read_lines

Row = dict[str, Any]
ROSTER_SIZE = 5000
_GIVEN = "伟芳娜敏静丽强磊军洋勇艳杰娟涛明超秀霞平刚桂英华文玉建国志红海春晓雪梅鹏飞宇浩婷慧琳峰波斌辉东宁佳欣俊"


def watch_the_cases(positives: list[Row]) -> None:
    from monitoring.institutions import vocabulary
    from monitoring.watchlists import services

    directory = vocabulary.directory()
    named = {org["name"] for row in positives for org in row["institutions"]}
    named = {name for written in named for name in directory.meanings(written) or [written]}
    kinds = {name: entry.kind if (entry := directory.get(name)) else "" for name in named}
    institutions = [name for name, kind in kinds.items() if kind not in ("government", "company")]
    people = {name for row in positives for name in row["persons"] if len(name) > 1 and not is_masked(name)}
    services.save(institutions)
    services.add_people((name, "") for name in people)
    print(f"watching {len(institutions)} institutions and {len(people)} names")


def alerts(data: Path, watch: bool) -> None:
    from monitoring.alerts.models import Alert
    from monitoring.core.times import start_of
    from monitoring.imports.models import Import
    from monitoring.imports.services import import_records

    labels = read_lines(data / "stream/2024.labels.jsonl")
    positives = [row for row in labels if row["label"] == 1]
    case_of, unclear = {row["id"]: row["event"] for row in positives}, {r["id"] for r in labels if r["label"] == "?"}
    if watch:
        watch_the_cases(positives)
    days: dict[date, list[Row]] = defaultdict(list)
    for row in read_lines(data / "stream/2024.jsonl.gz"):
        days[date.fromisoformat(row["published_at"])].append(row)

    opened: dict[str, date] = {}
    alerted: dict[str, date] = {}
    about: Counter[str] = Counter()
    rules: Counter[str] = Counter()
    for day, rows in sorted(days.items()):
        opened = {case_of[row["id"]]: day for row in rows if row["id"] in case_of} | opened
        evening: datetime = start_of(day) + timedelta(hours=23)
        with mock.patch("django.utils.timezone.now", lambda now=evening: now):
            import_records(rows, name=str(day), via=Import.Via.SOURCE)
        for alert in Alert.objects.filter(created_at=evening):
            ids = set(alert.event.posts().values_list("source_id", flat=True))
            cases = {case_of[pk] for pk in ids if pk in case_of}
            alerted = dict.fromkeys(cases, day) | alerted
            about["a case" if cases else "misconduct in general" if ids & unclear else "something else"] += 1
            rules[alert.rule] += 1

    delays = sorted((day - opened[case]).days for case, day in alerted.items())
    print(f"{sum(map(len, days.values()))} posts on {len(days)} days; {len(alerted)} of {len(opened)} cases alerted")
    print(f"days from first post to first alert: median {statistics.median(delays)}, all {delays}")
    print(f"{about.total()} alerts, about {dict(about)}, by rule {dict(rules)}")


def roster(data: Path) -> None:
    from monitoring.imports import services as imports
    from monitoring.jobs.services import run_here
    from monitoring.posts.models import Nomination, Post
    from monitoring.watchlists import services
    from monitoring.watchlists.nominating import nominate_among

    start = time.process_time()
    for name in ("2020-2023", "2024"):
        run_here(imports.start_file(data / f"stream/{name}.jsonl.gz", {}).job)
    importing = time.process_time() - start

    rng, names = random.Random(0), set()
    while len(names) < ROSTER_SIZE:
        surname = rng.choice("王李张刘陈杨黄赵吴周" if rng.random() < 0.45 else wordlists.SURNAMES)
        names.add(surname + "".join(rng.choices(_GIVEN, k=1 if rng.random() < 0.2 else 2)))
    services.save(["武汉大学"])
    services.add_people((name, "") for name in names)
    start = time.process_time()
    nominate_among(Post.objects.all())
    matching = time.process_time() - start
    reasons = Counter(Nomination.objects.values_list("detail", flat=True))
    by_roster = sum(count for reason, count in reasons.items() if reason.split(" · ")[0] in names)
    print(f"{Post.objects.count()} posts: import {importing:.1f} s of CPU, matching {matching:.1f} s")
    print(f"sent to review: {reasons.total() - by_roster} for the university, {by_roster} for a made-up roster name")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("measure", choices=["alerts", "roster"])
    parser.add_argument("--watch", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ.pop("DATABASE_URL", None)
        os.environ |= {"PORTAL_DATA_DIR": folder, "DJANGO_SETTINGS_MODULE": "opinion_portal.settings"}
        django.setup()
        from monitoring.core.schema import migrate

        migrate()
        if options.measure == "alerts":
            alerts(options.data, options.watch)
        else:
            roster(options.data)


if __name__ == "__main__":
    main()
