"""Every page that links lead to passes axe-core and fits a phone, and the menu fits a laptop."""

from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import resolve
from playwright.sync_api import expect

from tests.browser import create_first_account
from tests.fiction import POSTS, write_jsonl

LAPTOP = {"width": 1366, "height": 625}  # what a browser leaves of 1366 x 768
PHONE = {"width": 360, "height": 740}
DOWNLOADS = ("export", "rejected", "word", "download", "schema")
LINKS = "[...document.querySelectorAll('a[href^=\"/\"]')].map((link) => link.getAttribute('href'))"
MENU_SCROLLS = "[...document.querySelectorAll('.side-inner')].some((menu) => menu.scrollHeight > menu.clientHeight)"


def faults(page):
    """Of the page on show, as (path, fault, where)."""
    path = urlsplit(page.url).path
    if page.locator(".chart, #reference").count():
        page.wait_for_selector(".chart svg, .opblock", state="attached")
    found = [(path, "the menu scrolls", "")] if page.evaluate(MENU_SCROLLS) else []
    for violation in Axe().run(page).response["violations"]:
        found.append((path, violation["id"], violation["nodes"][0]["html"][:200]))
    page.set_viewport_size(PHONE)
    if not page.evaluate(
        """async () => { // charts take a moment to shrink
            const fits = () => document.documentElement.scrollWidth <= innerWidth;
            for (let tries = 0; tries < 100 && !fits(); tries++) await new Promise((go) => setTimeout(go, 50));
            return fits();
        }"""
    ):
        found.append((path, "wider than a phone", ""))
    page.set_viewport_size(LAPTOP)
    return found


def press(page, name, role="button"):
    with page.expect_navigation():
        page.locator("main").get_by_role(role, name=name).first.click()


@pytest.fixture
def demo(portal, page):
    portal.serve()
    page.set_viewport_size(LAPTOP)
    create_first_account(page, portal)
    press(page, "Load the demo")
    return portal


def test_every_page_passes_axe_and_fits(demo, page, tmp_path):
    press(page, "Start reviewing", "link")
    event = page.url
    press(page, "Open a case", "link")
    press(page, "Open")
    waiting = [urlsplit(page.url).path, "/no/such/page/"]
    page.goto(event)
    press(page, "Make a special report")
    waiting.append(urlsplit(page.url).path)
    page.goto(f"{demo.url}/imports/")
    with page.expect_navigation():
        page.set_input_files("[name=file]", write_jsonl(tmp_path / "posts.jsonl", POSTS))

    found, seen = faults(page), set()
    for path in waiting:
        view = resolve(urlsplit(path).path).view_name if path != "/no/such/page/" else "404"
        if view in seen or any(word in view for word in DOWNLOADS):
            continue
        seen.add(view)
        assert page.goto(demo.url + path).status == (404 if view == "404" else 200), path
        found += faults(page)
        waiting += page.evaluate(LINKS)
    page.context.clear_cookies()
    page.goto(f"{demo.url}/login/")
    found += faults(page)
    assert not found, "\n".join(map(str, found))
    assert len(seen) > 50


def test_correcting_a_column_keeps_the_keyboards_place(demo, page, tmp_path):
    page.goto(f"{demo.url}/imports/")
    with page.expect_navigation():
        page.set_input_files("[name=file]", write_jsonl(tmp_path / "posts.jsonl", POSTS))
    with page.expect_navigation():
        page.get_by_label("Time", exact=True).press("Home")
    expect(page.get_by_label("Time", exact=True)).to_be_focused()
    expect(page.locator("main")).to_contain_text("Time unknown")
