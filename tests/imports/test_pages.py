import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile

from monitoring.events.models import Event
from monitoring.imports.models import Import
from monitoring.posts.models import Post
from tests.fiction import run_jobs

SHEET = "内容,备注,发布时间\n今天的晚霞真好看,另一列的话,2024-03-01\n,=1+1,2024-03-02\n".encode("gb18030")


@pytest.fixture
def client(client_of, manager):
    return client_of(manager)


def upload(client, content, name="posts.csv"):
    data = {"file": SimpleUploadedFile(name, content)}
    return client.post("/imports/upload/", data, follow=True, headers={"referer": "/imports/"})


def test_the_preview_stores_nothing_and_takes_corrections(client):
    assert "今天的晚霞真好看" in upload(client, SHEET).text
    origin = Import.objects.get()
    assert not Post.objects.exists()
    client.post(f"/imports/{origin.pk}/preview/", {"text": "备注", "time": "", "start": ""})
    run_jobs()
    assert set(Post.objects.values_list("text", "published_at")) == {("另一列的话", None), ("=1+1", None)}
    assert not (settings.DATA_DIR / origin.path).exists()


def test_rejected_rows_download_with_their_reasons(client):
    upload(client, SHEET)
    origin = Import.objects.get()
    client.post(f"/imports/{origin.pk}/preview/", {"text": "内容", "time": "发布时间", "start": ""})
    run_jobs()
    header, row = client.get(f"/imports/{origin.pk}/rejected.csv").getvalue().decode("utf-8-sig").splitlines()
    assert header == "Line,Reason,Row"
    assert row.startswith("3,") and "text" in row and "2024-03-02" in row


@pytest.mark.parametrize("content", [b"", b"\x89PNG\r\n\x1a\n" + bytes(200), b"\x1f\x8bbroken"])
def test_a_wrong_file_gets_a_message_and_stores_nothing(client, content):
    assert [message.level_tag for message in upload(client, content).context["messages"]] == ["error"]
    assert not Import.objects.exists()


def test_the_page_says_when_the_worker_is_down(client):
    upload(client, SHEET)
    page = client.post(f"/imports/{Import.objects.get().pk}/preview/", {"text": "内容", "start": ""}, follow=True)
    assert 'id="worker-down" class="notice warning" role="status">' in page.text


def test_a_pasted_text_can_be_sent_to_review_whatever_its_score(client):
    page = client.post("/imports/paste/", {"text": "明天上午停电检修", "published_at": "2024-03-01"}, follow=True)
    post = Post.objects.get()
    assert "Send to review" in page.text and post.date_only
    reply = client.post(f"/posts/{post.pk}/review/")
    assert reply.url == Event.objects.listed().get().get_absolute_url()
