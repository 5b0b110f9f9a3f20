"""What is over a limit is refused by a process that may use only so much memory and processor time."""

import gzip
import http.client
import zipfile

import pytest
import requests

from monitoring.reading.limits import MAX_DOCUMENT_BYTES, MAX_TEXT_LENGTH, MEGABYTE
from tests.fiction import write_jsonl
from tests.processes import MANAGE, Portal

pytest.importorskip("resource", reason="Windows cannot cap a process this way")

MEMORY, CPU_SECONDS = 1024 * MEGABYTE, 60
CAPPED = (
    f"import resource as r, sys; r.setrlimit(r.RLIMIT_DATA, ({MEMORY},) * 2); r.setrlimit(r.RLIMIT_CPU, ({CPU_SECONDS},) * 2);"
    f"sys.path.insert(0, {str(MANAGE.parent)!r}); from opinion_portal.cli import main; main()"
)


@pytest.fixture(scope="module")
def capped(tmp_path_factory):
    with Portal(tmp_path_factory.mktemp("capped") / "data", OPENBLAS_NUM_THREADS="1") as portal:
        portal.token = portal.run("create_user", "boss", "--role", "admin", "--token").stdout.split()[-1]
        portal.program = (portal.program[0], "-c", CAPPED)
        yield portal


def packed(start, filling):
    """8 GB when unpacked: gzip members may follow one another."""
    return lambda path: path.write_bytes(gzip.compress(start) + gzip.compress(filling * (8 * MEGABYTE)) * 1024)


def swollen_workbook(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as package:
        package.writestr("[Content_Types].xml", "")
        package.writestr("xl/workbook.xml", "")
        with package.open("xl/sharedStrings.xml", "w") as member:
            for _ in range(MAX_DOCUMENT_BYTES // MEGABYTE + 1):
                member.write(bytes(MEGABYTE))


def written(text):
    return lambda path: path.write_text(text, encoding="utf-8")


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
FILES = {
    "one endless line": (packed(b"text\n", b"a"), "limit"),
    "an endless document": (packed(b'[{"text": "one"},\n', b" "), "limit"),
    "a swollen workbook": (swollen_workbook, "limit"),
    "deep nesting": (written('[{"text": ' + "[" * 1_000_000), "nested too deeply"),
    "nested entities": (
        written(f'<?xml version="1.0"?><!DOCTYPE rss [<!ENTITY e0 "ha">{LAUGHS}]><rss><channel>&e10;</channel></rss>'),
        "entities",
    ),
    "a million columns": (written("text" + ",a" * 1_000_000 + "\n帖子" + ",b" * 1_000_000 + "\n"), "columns"),
}


@pytest.mark.parametrize("case", FILES)
def test_a_file_over_a_limit(capped, tmp_path, case):
    write, cause = FILES[case]
    write(tmp_path / "posts.csv")
    refused = capped.run("import_posts", tmp_path / "posts.csv", check=False)
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1) and cause in refused.stderr, refused.stderr


def test_the_longest_texts_are_taken_and_longer_ones_rejected(capped, tmp_path):
    pieces = ("东岭大学", "一、何启明教授被举报论文造假。", "<a #@《http://1")
    texts = [("东岭大学教授被举报论文造假" + piece * MAX_TEXT_LENGTH)[:MAX_TEXT_LENGTH] for piece in pieces]
    records = [{"text": text} for text in (*texts, "长" * (MAX_TEXT_LENGTH + 1))]
    (counts,) = capped.json_lines("import_posts", write_jsonl(tmp_path / "long.jsonl", records), "--json")
    assert (counts["imported"], counts["rejected"]) == (len(texts), 1) and counts["flagged"]


def test_requests_over_a_limit(capped):
    server = capped.serve()
    headers = {"Authorization": f"Token {capped.token}", "Content-Type": "application/json"}
    for path, body, status in [
        ("posts", b" " * (33 * MEGABYTE), 413),
        ("posts", b"[" * 1_000_000, 400),
        ("posts", b"[" + b"{}," * 1_000_000 + b"{}]", 400),
        ("analyze", b'{"texts": [' + b'"a",' * 1_000_000 + b'"a"]}', 400),
        ("analyze", b'{"texts": ["' + b"a" * (MAX_TEXT_LENGTH + 1) + b'"]}', 400),
    ]:
        assert requests.post(f"{capped.url}/api/v1/{path}/", body, headers=headers).status_code == status
    announced = http.client.HTTPConnection(capped.url.removeprefix("http://"), timeout=60)
    announced.request("POST", "/imports/upload/", headers={"Content-Length": str(2049 * MEGABYTE)})
    assert announced.getresponse().status == 413  # before a byte of it is sent
    assert server.poll() is None and capped.healthy()
