"""From one command to a reviewed event, in a real browser."""

import os
import signal

import psutil
from playwright.sync_api import expect

from tests.browser import create_first_account
from tests.fiction import POSTS, write_jsonl


def test_from_an_empty_portal_to_a_reviewed_event(portal, page, tmp_path):
    server = portal.serve()
    create_first_account(page, portal)
    page.set_input_files("[name=file]", write_jsonl(tmp_path / "posts.jsonl", POSTS))
    page.get_by_role("button", name="Import these posts").click()
    page.get_by_role("link", name="Review events").click()

    page.goto(f"{portal.url}/dashboard/")
    page.locator(".chart").last.locator(".point").first.click(force=True)
    page.wait_for_url("**/events/?*institution=*")
    page.locator(".item-title").click()
    expect(page.locator("main")).to_contain_text("何启明")

    for keys, status in (("c", "Confirmed relevant"), ("u", "Needs review"), ("d2", "Dismissed")):
        page.wait_for_load_state()
        with page.expect_navigation():
            page.keyboard.type(keys)
        expect(page.locator("h1 + .meta")).to_contain_text(status)
    with page.expect_navigation():
        page.keyboard.type("nAsk the school")
        page.keyboard.press("Control+Enter")
    page.get_by_role("button", name="中文").click()
    page.get_by_text("不属本单位").last.wait_for()
    expect(page.locator("main")).to_contain_text("Ask the school")

    children = psutil.Process(server.pid).children(recursive=True)
    server.send_signal(signal.SIGINT if os.name == "posix" else signal.SIGTERM)
    server.wait(30)
    assert children and psutil.wait_procs(children, timeout=30)[1] == []
    assert "Traceback" not in portal.log.read_text(encoding="utf-8")
