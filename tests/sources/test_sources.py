import json
import os
from datetime import timedelta

import pytest
from django.utils import timezone

from monitoring.alerts.models import Alert, Rule
from monitoring.imports.models import Import
from monitoring.posts.models import Post, Repeat
from monitoring.sources import polling
from monitoring.sources.kinds import kinds
from monitoring.sources.models import Health, Source
from tests.fiction import CASE, EVERYDAY, rss, write_jsonl
from tests.servers import Answer, web_server

pytestmark = pytest.mark.django_db

LIST = """<html><head><meta charset="gbk"></head><body><nav><a href="/about">关于本委员会的详细介绍页面</a></nav><ul>
<li><a href="n/1.html" title="关于2020年1月2日所受理案件的处理通报">关于2020年1月…</a><span>2024-03-05</span></li>
<li><a href="n/2.pdf#top">第二批不端行为案件处理结果</a> [2024/3/6]</li>
<li><a href="n/3.html">暂时打不开的一篇处理通报</a> 2024年3月7日</li>
</ul><a href="/contact">联系我们以及办公地址说明</a><a href="javascript:go()">点击这里可以返回到顶部</a></body></html>"""
NOTICE = f"<html><body><nav>首页 机构</nav><article><p>{'经查，东岭大学何启明的论文存在数据造假。' * 20}</p></article></body></html>"


@pytest.fixture
def server():
    with web_server() as running:
        yield running


def poll(source):
    polling.poll(Source.objects.get(pk=source.pk))
    source.refresh_from_db()


def texts():
    return list(Post.objects.order_by("pk").values_list("text", flat=True))


def source_alerts():
    return Alert.objects.filter(rule=Rule.SOURCE).count()


def test_a_feed_is_read_conditionally_and_adds_only_what_is_new(server):
    answers = Answer(rss()), Answer(rss("一"), headers={"ETag": '"1"'}), Answer(status=304), Answer(rss("一", "二"))
    source = Source.objects.create(name="号", kind="feed", address=server.script("/feed", *answers))
    for _ in range(5):
        poll(source)
    assert [request.headers["If-None-Match"] for request in server.received] == [None, None, '"1"', '"1"', None]
    assert (texts(), source.post_count, source.health) == (["一", "二"], 2, Health.WORKING)
    assert (Import.objects.count(), Repeat.objects.count()) == (2, 0)


def test_an_updated_entry_is_stored_again_only_if_its_text_changed_and_its_link_is_completed(server):
    entry = '<entry><id>7</id><title>{}</title><link href="../n/7"/><updated>2024-03-0{}T09:00:00Z</updated></entry>'
    versions = (entry.format(text, day) for day, text in enumerate(["初稿", "初稿", "初稿", "改稿"], 1))
    answers = (Answer(f'<feed xmlns="http://www.w3.org/2005/Atom">{each}</feed>') for each in versions)
    source = Source.objects.create(kind="feed", address=server.script("/feeds/all", *answers))
    for _ in range(4):
        poll(source)
    assert (texts(), source.items.count()) == (["初稿", "改稿"], 1)
    assert set(Post.objects.values_list("source_id", "url")) == {("7", server.url("/n/7"))}


@pytest.mark.parametrize(("asked", "minutes"), [("Fri, 01 Jan 2100 00:00:00 GMT", 360), ("soon", 1)])
def test_retry_after_may_be_a_date(server, asked, minutes):
    address = server.script("/feed", Answer(status=429, headers={"Retry-After": asked}))
    poll(source := Source.objects.create(kind="feed", address=address))
    assert round((source.due_at - timezone.now()).total_seconds() / 60) == minutes


@pytest.mark.parametrize("code", kinds())
def test_each_kind_is_offered_with_its_own_form(admin, client_of, code):
    client, kind = client_of(admin), kinds()[code]
    assert f'/sources/add/{code}/">{kind.label}' in client.get("/sources/").text
    form = client.get(f"/sources/add/{code}/").text
    assert str(kind.about) in form and str(kind.address_label) in form
    assert ("only_links_with" in form) == kind.filters_links


def test_a_json_feed(server):
    feed = {"version": "https://jsonfeed.org/version/1.1", "items": [{"id": "1", "content_text": "今天有雨"}]}
    poll(Source.objects.create(kind="feed", address=server.script("/feed", Answer(feed))))
    assert texts() == ["今天有雨"]


@pytest.mark.parametrize("body", ["busy, try later", {"code": 1, "text": "no"}, "<html><body>登录</body></html>", ""])
def test_an_error_page_becomes_no_post(server, body):
    poll(source := Source.objects.create(kind="feed", address=server.script("/feed", Answer(body))))
    assert (texts(), source.health) == ([], Health.FAILING)


def test_a_failing_source_is_backed_off_from_and_alerts_once_for_each_outage(server):
    down, slower = Answer(status=503), Answer(status=429, headers={"Retry-After": "9000"})
    address = server.script("/feed", down, down, down, slower, Answer(rss("一")), down)
    source, waits, alerts = Source.objects.create(kind="feed", address=address), [], []
    for _ in range(8):
        poll(source)
        waits.append(round((source.due_at - timezone.now()).total_seconds() / 60))
        alerts.append(source_alerts())
    assert (waits, alerts) == ([1, 4, 16, 150, 10, 1, 4, 16], [0, 0, 1, 1, 1, 1, 1, 2])
    assert "503" in source.error


def test_a_quiet_source_alerts_once_and_shows_on_the_dashboard(server, manager, client_of):
    source = Source.objects.create(name="某号", kind="feed", address=server.script("/feed", Answer(rss("一"))))
    poll(source)
    Source.objects.update(new_post_at=timezone.now() - timedelta(days=8))
    poll(source)
    poll(source)
    assert source_alerts() == 1
    assert '某号 <span class="badge warning">Gone quiet' in client_of(manager).get("/dashboard/").text


def test_an_unlisted_private_address_is_refused_and_its_key_never_shown(admin, client_of):
    with web_server(listed=False) as server:
        client, form = client_of(admin), {"name": "内网", "every_seconds": 600, "quiet_days": 7, "enabled": "on"}
        client.post("/sources/add/feed/", form | {"address": server.url("/feed?key=hush")})
        poll(source := Source.objects.get())
    assert (server.received, source_alerts()) == ([], 1)
    assert "PORTAL_ALLOWED_PRIVATE_HOSTS" in source.error
    assert "hush" not in client.get("/sources/").text + client.get(f"/sources/{source.pk}/").text
    client.post(f"/sources/{source.pk}/", form | {"name": "改名", "address": source.shown_address})
    assert Source.objects.values_list("name", "address").get() == ("改名", source.address)


def test_notices_are_read_in_full_once_and_one_that_will_not_open_is_kept_by_title(server):
    server.script("/list/n/1.html", Answer(NOTICE))
    source = Source.objects.create(kind="notices", address=server.script("/list/", Answer(LIST.encode("gbk"))))
    for _ in range(4):
        poll(source)
    first, *others = texts()
    assert first.startswith("关于2020年1月2日所受理案件的处理通报\n经查") and "首页" not in first
    assert others == ["第二批不端行为案件处理结果", "暂时打不开的一篇处理通报"]
    assert [timezone.localdate(post.published_at).day for post in Post.objects.order_by("pk")] == [5, 6, 7]
    assert [len(server.at(path)) for path in ("/list/n/1.html", "/list/n/3.html", "/about", "/contact")] == [1, 3, 0, 0]


def test_a_folder_follows_appended_files_and_names_a_bad_one(tmp_path):
    source = Source.objects.create(kind="folder", address=str(tmp_path))
    (tmp_path / "sub").mkdir()
    growing, line = write_jsonl(tmp_path / "sub/posts.jsonl", CASE), json.dumps(EVERYDAY[0])
    (tmp_path / "~$open.xlsx").write_bytes(b"lock")
    for piece, count in ((line[:20], 3), (line[20:], 3), ("\n", 4)):
        with growing.open("a") as file:
            file.write(piece)
        poll(source)
        assert (len(texts()), source.health) == (count, Health.WORKING)

    (tmp_path / "bad.xlsx").write_bytes(b"PK\x03\x04broken")
    (tmp_path / "unended.csv").write_text("内容,发布时间\n最后一行没有换行,2024-03-01", encoding="utf-8")
    for path in tmp_path.iterdir():
        os.utime(path, (0, 0))
    poll(source)
    assert texts()[-1] == "最后一行没有换行" and source.error.startswith("bad.xlsx: ")
    (tmp_path / "bad.xlsx").unlink()
    poll(source)
    assert (len(texts()), source.health) == (5, Health.WORKING)
