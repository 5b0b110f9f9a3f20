import hashlib
import io
import json
import zipfile

import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile

from monitoring.cases import bundle, evidence, services
from monitoring.cases.models import Evidence
from monitoring.core.errors import PortalError
from monitoring.events.models import Event
from monitoring.imports import demo, removal
from monitoring.imports.models import Import
from monitoring.posts.models import Post
from monitoring.posts.restriction import restrict
from tests.cases.steps import opened
from tests.events.helpers import event_of
from tests.fiction import CASE, FINDING, load


def bundled(case):
    file = io.BytesIO()
    bundle.write(case, case.owner, file)
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file


def test_frozen_posts_outlive_an_undo_and_later_ones_can_be_added(manager, event):
    case = opened(manager, event=event)
    removal.remove(Import.objects.get(), Import.State.UNDONE)
    assert set(Post.objects.values_list("source_id", flat=True)) == {"a1", "a2", "a3"}
    load([FINDING])
    assert [services.freeze_new_posts(case, manager) for _ in range(2)] == [1, 0]
    assert [evidence.read(item)["text"] for item in evidence.in_order(case)] == [p["text"] for p in [*CASE, FINDING]]


def test_the_demo_can_be_removed_after_a_case_was_tried_on_it(client_of, manager):
    origin = demo.load()
    case = opened(manager, event=Event.objects.listed().first())
    removal.remove(origin, Import.State.UNDONE)
    assert not Post.objects.exists()
    assert json.loads(bundled(case)["posts/00001.json"])["fictional"]
    for page in ("", "evidence/", "edit/"):
        assert client_of(manager).get(f"/cases/{case.pk}/{page}").status_code == 200


def test_a_bundle_verifies_until_anything_in_it_changes(manager, event):
    case = opened(manager, event=event)
    services.attach(case, manager, SimpleUploadedFile("询问 笔录:1.txt", "内容".encode()))
    files = bundled(case)
    sums = dict(line.split("  ")[::-1] for line in files["SHA256SUMS"].decode().splitlines())
    assert sums == {name: hashlib.sha256(body).hexdigest() for name, body in files.items() if name != "SHA256SUMS"}
    assert len(sums) == 6
    assert bundle.verify(case, zipped(files)).user == manager
    altered = [files | {name: files[name][::-1]} for name in files] + [files | {"extra": b""}]
    altered += [{name: body for name, body in files.items() if name != gone} for gone in files]
    for file in [*map(zipped, altered), io.BytesIO(b"no zip")]:
        with pytest.raises(PortalError):
            bundle.verify(case, file)


def test_evidence_that_was_tampered_with_is_not_exported(manager, event):
    case = opened(manager, event=event)
    Evidence.objects.update(content="{}")
    with pytest.raises(PortalError, match="hash"):
        bundled(case)


def test_an_attachment_lies_in_the_data_folder_and_is_only_ever_a_download(client_of, case, manager):
    client = client_of(manager)
    client.post(f"/cases/{case.pk}/files/", {"file": SimpleUploadedFile("页面.html", b"<p>hi</p>", "text/html")})
    attachment = case.attachments.get()
    path, url = settings.DATA_DIR / attachment.file.name, f"/cases/{case.pk}/files/{attachment.pk}/"
    response = client.get(url)
    assert b"".join(response.streaming_content) == path.read_bytes() == b"<p>hi</p>"
    assert response["Content-Type"] == "application/octet-stream"
    assert response["Content-Disposition"].startswith("attachment")
    client.post(f"{url}remove/")
    assert not path.exists()


def test_a_restricted_post_leaves_annotators_exports_cards_and_bundles(client_of, manager, annotator, event):
    case, client, post = opened(manager, event=event), client_of(manager), Post.objects.get(source_id="a1")
    load([CASE[0] | {"id": "copy"}])
    assert client_of(annotator).post(f"/posts/{post.pk}/restrict/", {"restricted": "on"}).status_code == 403
    client.post(f"/posts/{post.pk}/restrict/", {"restricted": "on"})
    event.refresh_from_db()
    exports = ["/export/posts.csv", f"/export/event-{event.pk}.csv"]
    exported = [b"".join(client.get(url).streaming_content).decode() for url in exports]
    assert all(CASE[1]["text"] in text for text in exported)
    elsewhere = [event.title, str(event.card), b"".join(bundled(case).values()).decode()]
    assert "学生实名举报" not in "".join([*exported, *elsewhere, client_of(annotator).get("/posts/").text])
    assert "Restricted" in client.get(post.get_absolute_url()).text
    client.post(f"/posts/{post.pk}/restrict/")
    assert not Post.objects.filter(restricted=True).exists()


def test_an_event_of_restricted_posts_names_nobody(client_of, manager, event):
    for post in event.posts():
        restrict(post, manager, True)
    event = event_of("a1")
    assert "何启明" not in f"{event.title}{event.card}{event.terms}"
    for page in ("", "connections/", "correct/"):
        assert client_of(manager).get(f"/events/{event.pk}/{page}").status_code == 200
