import sqlite3

import pytest
from django.conf import settings
from django.db import DatabaseError, connection, transaction

from monitoring.accounts import tokens
from monitoring.audit import log, spool
from monitoring.audit.models import Entry
from monitoring.posts.models import Post
from tests.fiction import POSTS, load


def test_views_changes_exports_and_refusals_are_recorded_across_pages_and_api(client_of, client, manager):
    load(POSTS)
    pages, post = client_of(manager), Post.objects.get(source_id="c1")
    for url in (
        "/healthz",
        "/jobs/1/status/",
        "/static/icon.svg",
        "/posts/?q=%E6%99%9A%E9%9C%9E",
        "/export/posts.csv",
        "/audit/",
    ):
        pages.get(url)
    pages.post(f"/posts/{post.pk}/review/", {"typed": "never recorded"})
    client.get("/api/v1/events/", headers={"Authorization": f"Token {tokens.issue(manager, 'test')}"})
    client.get("/events/")
    assert list(Entry.objects.order_by("pk").values_list("user", "action", "path", "detail")) == [
        (manager.pk, "session", "", ""),
        (manager.pk, "view", "/posts/", "q=晚霞"),
        (manager.pk, "export", "/export/posts.csv", ""),
        (manager.pk, "refused", "/audit/", ""),
        (manager.pk, "change", f"/posts/{post.pk}/review/", ""),
        (manager.pk, "view", "/api/v1/events/", ""),
    ]


@pytest.mark.parametrize("statement", ["UPDATE audit_entry SET what = ''", "DELETE FROM audit_entry", "the other"])
def test_the_database_refuses_to_change_the_log(manager, statement):
    log.record(manager, log.Action.CHANGE, "Posts")
    if statement == "the other":
        replace = "REPLACE INTO audit_entry SELECT * FROM audit_entry"
        statement = replace if connection.vendor == "sqlite" else "SET CONSTRAINTS ALL IMMEDIATE; TRUNCATE audit_entry"
    with pytest.raises(DatabaseError, match="append-only"), transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(statement)
    assert Entry.objects.get().what == "Posts"


@pytest.mark.django_db(transaction=True)
@pytest.mark.skipif(connection.vendor != "sqlite", reason="only SQLite has one writer")
def test_a_page_is_served_while_another_writer_holds_the_database(client_of, manager):
    client = client_of(manager)
    writer = sqlite3.connect(connection.settings_dict["NAME"], isolation_level=None)
    writer.execute("BEGIN IMMEDIATE")
    try:
        assert client.get("/events/").status_code == 200
    finally:
        writer.close()
    [waiting] = (settings.DATA_DIR / "audit-waiting").iterdir()
    content = waiting.read_bytes()
    spool.drain()
    waiting.write_bytes(content)  # as if killed before the file was deleted
    spool.drain()
    assert Entry.objects.get(action="view").path == "/events/"
    assert not waiting.exists()


def test_an_admin_filters_and_exports_the_log(client_of, admin, manager):
    client_of(manager).get("/posts/?q==1+1")
    client = client_of(admin)
    assert len(client.get(f"/audit/?user={manager.pk}&action=view&start=2020-01-01").context["page"]) == 1
    assert "manager,view,posts:search" in b"".join(client.get("/audit/log.csv").streaming_content).decode()
