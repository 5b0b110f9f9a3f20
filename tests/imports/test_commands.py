"""The commands of the contract, as real processes."""

import json
import subprocess
import sys

import pytest

from tests.fiction import POSTS, write_jsonl
from tests.processes import Portal
from tests.shared_data import SHARED, needs_shared

AWKWARD = [
    {"id": "4812345678901234567", "text": "=SUM(A1) “引号”, 逗号\n第二行 p<0.05 😀", "author": "某人", "likes": 3},
    {"id": "007", "text": "长" * 40_000, "url": "https://news.example/a?b=1", "published_at": "2024-03-01 00:00:00"},
    {"text": "'-1 _x000D_ &amp;amp;", "source": "@平台", "published_at": "1969-12-31T23:00:00+08:00"},
]


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("filled")
    portal = Portal(folder / "data", TZ="America/New_York")
    portal.file = write_jsonl(folder / "posts.jsonl", POSTS + AWKWARD)
    portal.counts = json.loads(portal.run("import_posts", portal.file, "--json").stdout)
    portal.posts = portal.json_lines("export_posts")
    return portal


def test_counts_and_times(filled):
    assert filled.counts == {"read": 11, "imported": 11, "duplicates": 0, "rejected": 0, "flagged": 5}
    assert filled.posts[0]["published_at"] == "2024-03-01T09:00:00+08:00"
    assert [post["time_precision"] for post in filled.posts[7:10]] == ["day", None, "second"]
    assert [post["id"] for post in filled.json_lines("export_posts", "--flagged")] == ["a1", "a2", "a3", "b1", "b2"]


@pytest.mark.parametrize("extension", ["jsonl", "csv", "xlsx"])
def test_an_export_adds_nothing_here_and_reads_back_unchanged_elsewhere(filled, portal, tmp_path, extension):
    path = tmp_path / f"export.{extension}"
    filled.run("export_posts", "--format", extension, "--output", path)
    assert json.loads(filled.run("import_posts", path, "--json").stdout)["duplicates"] == 11
    assert json.loads(portal.run("import_posts", path, filled.file, "--json").stdout)["imported"] == 11
    assert portal.json_lines("export_posts") == filled.posts


def test_analyze_agrees_with_import_and_only_changes_no_value(filled):
    whole = filled.json_lines("analyze", filled.file)
    for field in ("id", "text", "published_at", "fingerprint", "score", "flagged"):
        assert [post[field] for post in whole] == [post[field] for post in filled.posts]
    assert "".join(whole[0]["words"]) == whole[0]["text"]
    assert {"start": 6, "end": 9, "type": "PER"} in whole[0]["entities"]
    part = filled.json_lines("analyze", filled.file, "--only", "score,persons")
    assert part == [{name: post[name] for name in ("id", "score", "flagged", "persons")} for post in whole]


def test_one_bad_file_among_several_stores_nothing(filled, tmp_path):
    good, bad = write_jsonl(tmp_path / "good.jsonl", [{"text": "新的一条"}]), tmp_path / "bad.jsonl"
    bad.write_text('{"text": "one"}\n{"text": oops}\n{"text": "three"}\n')
    done = filled.run("import_posts", good, bad, check=False)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert "bad.jsonl" in done.stderr and "2" in done.stderr
    assert len(filled.json_lines("export_posts")) == 11


@needs_shared
def test_the_real_exports_come_out_right(portal, tmp_path):
    folder = SHARED / "data/exports"
    seen = 0
    for name in json.loads((folder / "expected.json").read_text(encoding="utf-8")):
        portal.run("import_posts", folder / name)
        lines = portal.run("export_posts").stdout.split("\n")[:-1]
        (tmp_path / "new.jsonl").write_text("\n".join(lines[seen:]), encoding="utf-8")
        seen = len(lines)
        score = [sys.executable, SHARED / "score.py", "import", folder / "expected.json", name, tmp_path / "new.jsonl"]
        assert json.loads(subprocess.check_output(score)) == {"ok": True, "faults": []}, name
