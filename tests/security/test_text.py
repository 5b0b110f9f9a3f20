"""Markup, script links and formulas stay text, wherever they are shown or sent."""

import csv
import io
import zipfile

import openpyxl
import pytest
from django.urls import reverse

from monitoring.alerts.channels import kinds
from tests.alerting import alert, channel_to, send_due
from tests.security.pages import crawl
from tests.security.world import LINK, TRAP

RUNS = "//*[@id='trap'] | //style | //*[@style] | //script[not(@src) and not(@type='application/json')] | //@*[starts-with(name(), 'on')]"


def assert_inert_file(name, content):
    if content.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(content))
        if "xl/workbook.xml" in archive.namelist():
            cells = [cell for sheet in openpyxl.load_workbook(io.BytesIO(content)) for row in sheet for cell in row]
            assert not [cell for cell in cells if cell.data_type == "f" or cell.hyperlink], name
        for member in archive.namelist():
            assert ".." not in member and not member.startswith("/"), name
            if not member.startswith("attachments/"):
                assert_inert_file(member, archive.read(member))
    elif ".csv" in name:
        cells = [cell for row in csv.reader(io.StringIO(content.decode("utf-8-sig"))) for cell in row]
        assert not [cell for cell in cells if cell.startswith(("=", "+", "@"))], name
    elif name.endswith((".xml", ".html", ".rels")):
        assert b"<u id=trap" not in content and f'"{LINK}'.encode() not in content, name


def test_every_page_and_download(world, visitor):
    request, showing, files = visitor(world.users["admin"]), [], []
    for url, response, tree in crawl(world, request):
        assert response.status_code < 500, url
        assert "default-src 'self'" in response["Content-Security-Policy"], url
        assert "unsafe" not in response["Content-Security-Policy"], url
        assert (response["X-Content-Type-Options"], "no-store" in response["Cache-Control"]) == ("nosniff", True), url
        if tree is not None:
            assert tree.xpath(RUNS) == [], url
            assert not [link for link in tree.xpath("//@href | //@src | //@action") if "script:" in link[:12]], url
            assert all(link.startswith("/static/") for link in tree.xpath("//@src | //link[@rel='stylesheet']/@href"))
            showing += [url] * (TRAP in tree.text_content())
        elif disposition := response.get("Content-Disposition", ""):
            assert disposition.startswith("attachment") or "/api/" in url, url
            assert_inert_file(disposition, response.body)
            files.append(url)
    assert len(showing) > 25 and len(files) > 10


def test_files_that_take_a_post(world, visitor):
    request = visitor(world.users["admin"])
    for name, thing in (("cases:bundle", world.case), ("reports:with_names", world.report)):
        response = request("post", reverse(name, args=[thing.pk]), {"word": ""})
        assert response.body.startswith(b"PK")
        assert_inert_file(name, response.body)


def test_chart_labels_hold_no_markup(world, visitor):
    """Plotly would draw a tag that reached it as part of a label."""
    figures = [
        figure
        for _url, _response, tree in crawl(world, visitor(world.users["admin"]))
        if tree is not None
        for figure in tree.xpath("//script[@type='application/json']/text()")
        if '"layout"' in figure
    ]
    assert any("id=trap" in figure or "=1+1" in figure for figure in figures)
    assert not [figure for figure in figures if "\\u003Cu id" in figure]


@pytest.mark.parametrize("kind", sorted(set(kinds()) - {"email"}))
def test_chat_messages(db, web, kind):
    channel_to(web, kind=kind, with_names=True)
    alert(summary=f"{TRAP} @all [x](https://bait.example)", detail=f'<at user_id="all"></at> {TRAP}')
    send_due()
    (message,) = (str(request.json) for request in web.received)
    assert "id=trap" in message
    assert not [mark for mark in ("<u", "<at", "@all", "bait.example", "](") if mark in message]
