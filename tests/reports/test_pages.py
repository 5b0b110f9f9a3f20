import io
from urllib.parse import unquote
from xml.etree import ElementTree

import docx
import pytest

from monitoring.audit.models import Entry
from monitoring.reports import options
from monitoring.reports.models import Report
from tests.fiction import load
from tests.reports.said import parts_of


@pytest.fixture
def officer(manager, client_of):
    return client_of(manager)


@pytest.mark.parametrize("language", ["zh-hans", "en"])
def test_the_word_file_is_whole_and_names_nobody(ours, officer, language):
    hostile = "东岭大学教授何启明论文数据造假<b>&\x0b\x02"
    sources = ["weibo", "何启明教授的博客", "=1+1<&"]
    load([{"text": f"{hostile}{n}", "published_at": "2024-03-02", "source": sources[n % 3]} for n in range(9)])
    url = officer.post(f"/reports/event/{ours.pk}/", headers={"accept-language": language}).url
    page, reply = officer.get(url).text, officer.get(f"{url}word/")
    file = reply.getvalue()
    parts = parts_of(file)
    assert all(ElementTree.fromstring(part.encode()) is not None for part in parts.values())
    assert "何启明" not in page + unquote(reply["Content-Disposition"]) + "".join(parts.values())
    assert page.count("<figure>") == sum(name.startswith("word/charts/chart") for name in parts) >= 2
    assert "=1+1" in parts["word/embeddings/data2.xlsx/xl/worksheets/sheet1.xml"] and "=1+1&lt;&amp;" in page
    assert "<f>" not in parts["word/embeddings/data2.xlsx/xl/worksheets/sheet1.xml"]
    assert 'w:eastAsia="仿宋"' in parts["word/styles.xml"] and "PAGE" in parts["word/footer1.xml"]
    headings = [each.text for each in docx.Document(io.BytesIO(file)).paragraphs if each.style.name == "Heading 1"]
    assert len(headings) == 7 and all(heading in page for heading in headings)


def test_unmasking_is_deliberate_and_audited(ours, officer):
    url = officer.post(f"/reports/event/{ours.pk}/").url
    assert officer.get(f"{url}with-names/").status_code == 405
    assert "何启明" in officer.post(f"{url}with-names/").text
    assert "何启明" in parts_of(officer.post(f"{url}with-names/", {"word": ""}).getvalue())["word/document.xml"]
    unmasked = Entry.objects.filter(what="Report with names unmasked").order_by("pk")
    assert [entry.action for entry in unmasked] == ["view", "export"]
    assert "何启明" not in officer.get(url).text + officer.get("/reports/").text


def test_annotators_see_no_report(ours, officer, annotator, client_of):
    url, other = officer.post(f"/reports/event/{ours.pk}/").url, client_of(annotator)
    assert {other.get(path).status_code for path in ("/reports/", url, f"{url}word/")} == {403}
    assert other.post(f"{url}with-names/").status_code == 403


@pytest.mark.parametrize(
    ("start", "end"),
    [("2024-03-02", "2024-03-01"), ("2199-01-01", "2199-01-01"), ("1950-01-01", "2024-01-01"), ("", "")],
)
def test_a_bad_period_is_refused(officer, start, end):
    assert officer.post("/reports/new/", {"start": start, "end": end}).status_code == 302
    assert not Report.objects.exists()


def test_the_letterhead_is_the_offices_own(officer):
    chosen = {"issuer": "东岭大学学术委员会", "recipients": "校长", "daily": "on", "at": "09:15", "language": "zh-hans"}
    officer.post("/reports/", chosen)
    assert options.current().daily_since and not options.current().weekly_since and options.current().at == "09:15"
    url = officer.post("/reports/new/", {"start": "2020-01-01", "end": "2020-12-31"}).url
    assert "东岭大学学术委员会" in officer.get(url).text and "校长" in officer.get(url).text
    officer.post(f"{url}delete/")
    assert officer.get(url).status_code == 404
