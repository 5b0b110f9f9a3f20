"""A file that cannot be read gets one sentence that names the cause."""

import contextlib
import gzip
import io
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from monitoring.reading import ReadError, open_file, streams
from tests.reading.files import TEXTS, as_csv, as_jsonl, as_xlsx

ROWS = [["id", "text", "time"], *([f"a{n}", f"{TEXTS[0]}{n}", "2024-01-05"] for n in range(20))]
CSV = as_csv(ROWS)
JSONL = as_jsonl({"text": text} for text in TEXTS)
RSS = '<?xml version="1.0"?>\n<rss version="2.0"><channel><item><title>撤稿</title></item>\n</channel></rss>'


def zipped(*names):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as package:
        for name in names:
            package.writestr(name, "x")
    return data.getvalue()


BAD = {
    "nothing": (b"", "empty"),
    "blank lines": ("\ufeff \r\n\r\n", "empty"),
    "a header alone": ("id,text\n", "empty"),
    "an empty list": ("[]", "empty"),
    "a quiet feed": ('<rss version="2.0"><channel></channel></rss>', "empty"),
    "a quiet JSON feed": ('{"title": "某号", "items": []}', "empty"),
    "a picture": (b"\x89PNG\r\n\x1a\n" + bytes(50), "picture"),
    "a PDF": (b"%PDF-1.7\n", "PDF"),
    "a Word file": (zipped("word/document.xml"), "Word"),
    "a zip": (zipped("posts.csv"), "archive"),
    "a web page": ("<!DOCTYPE html>\n<html><body>请登录</body></html>", "web page"),
    "other XML": ('<?xml version="1.0"?><rows><row>1</row></rows>', "not an RSS"),
    "noise": (bytes(range(256)) * 9, "not text"),
    "profiles": (f"用户id,昵称,性别,粉丝数,简介\n1,岚,f,9,{TEXTS[3]}\n", "user profiles"),
    "followers": (as_jsonl([{"follower_id": "1", "fan_info": {"description": TEXTS[3]}}] * 2), "user profiles"),
    "a roster": ("姓名,单位,工号\n岚知秋,文学院,1001\n", "No column"),
    "a broken JSON line": (JSONL + '{"text": "断\n' + JSONL, "Line 7 is not valid JSON"),
    "a cut JSON array": ('[\n{"text": "甲"},\n{"te', "Line 3 is not valid JSON"),
    "deep JSON": ('{"a":' * 5000 + "1" + "}" * 5000, "nested too deeply"),
    "an unclosed quote": (CSV.replace("a3,", 'a3,"'), "line 5 is never closed"),
    "a quote closed by a later row": (CSV.replace("a3,", 'a3,"').replace("a9,", 'a9,"'), "line 5 is never closed"),
    "a cut CSV": (CSV[:-20], "middle of line 21"),
    "a cut character": (("\ufeff" + CSV + "a20,撤").encode()[:-1], "Line 22 is not valid UTF-8"),
    "a cut gzip": (gzip.compress(CSV.encode())[:-30], "cut short"),
    "a cut workbook": (as_xlsx(ROWS)[:-200], "damaged workbook"),
    "a cut feed": (RSS[:-12], "middle of line 3"),
    "entities": (RSS.replace("<rss", '<!DOCTYPE rss [<!ENTITY a "b">]><rss'), "entities"),
    "too many columns": ("text" + ",a" * 1000 + "\n", "more than 1000 columns"),
    "a far cell": (as_xlsx(ROWS, edit=lambda book: book.active.cell(1_000_000, 16_000, "x")), "beyond the limit"),
}


@pytest.mark.parametrize("case", BAD)
def test_the_cause_is_named(read, case):
    content, cause = BAD[case]
    with pytest.raises(ReadError, match=cause):
        read(content)


def test_a_missing_file(tmp_path):
    with pytest.raises(ReadError, match="cannot be opened"):
        open_file(tmp_path / "absent.csv")


def test_the_limit_of_size_applies_after_unpacking(read, monkeypatch):
    monkeypatch.setattr(streams, "MAX_STREAM_BYTES", 1024 * 1024)
    with pytest.raises(ReadError, match="more than 1 MB"):
        read(gzip.compress(b"a post\n" * 200_000), "posts.txt.gz")


@settings(
    derandomize=True, deadline=None, max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(
    st.sampled_from([CSV.encode(), JSONL.encode(), RSS.encode(), gzip.compress(CSV.encode()), as_xlsx(ROWS)]),
    st.floats(0, 1),
    st.integers(0, 40),
    st.sampled_from([b"", b'"', b"\0", b"\r", b",", b"[", b"}", b"<", b"&#99999999999;", b"\xff", b"\n\n"]),
)
def test_damage_anywhere_gives_posts_or_a_read_error(read, content, place, lost, inserted):
    at = int(place * len(content))
    with contextlib.suppress(ReadError):
        assert all(
            post.text.encode() and "\0" not in post.text
            for post in read(content[:at] + inserted + content[at + lost :])
        )
