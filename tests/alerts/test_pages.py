import pytest

from monitoring.alerts.models import Channel
from monitoring.alerts.routing import MAIL_SERVER
from monitoring.core import preferences
from monitoring.events.choices import Level
from tests.alerting import ACCEPTED, alert, dated, send_due, use_mail_server
from tests.fiction import CASE, load, write_jsonl
from tests.processes import Portal, wait_for
from tests.servers import web_server

CHOICES = {
    "active": "on",
    "rules": ["source"],
    "others": 0,
    "pace": "at_once",
    "digest_time": "08:10",
    "language": "en",
}


def test_unread_alerts_show_in_the_menu_until_they_are_seen(manager, client_of):
    load(dated(CASE))
    alert(level=Level.RED)
    client, badge = client_of(manager), '2<span class="unseen"> Unread'
    page = client.get("/events/").text
    assert badge in page and "Red alert" in page
    assert "何启明" in client.get("/alerts/").text
    assert badge not in client.get("/events/").text


def test_roles(manager, annotator, client_of):
    assert client_of(annotator).get("/alerts/").status_code == 403
    for page in ("settings/", "settings/mail/", "channels/new/wecom/"):
        assert client_of(manager).get(f"/alerts/{page}").status_code == 403


def test_a_channel_is_tested_and_edited_without_its_secrets_showing(web, admin, client_of):
    client, address = client_of(admin), web.script("/robot", ACCEPTED) + "?access_token=t0ken"
    given = CHOICES | {"name": "office", "address": address, "secret": "s3cret"}
    pages = [client.post("/alerts/channels/new/dingtalk/", given | {"quiet_from": "22:00"}).text]
    assert "both ends" in pages[-1]
    pages.append(client.post("/alerts/channels/new/dingtalk/", given | {"test": ""}, follow=True).text)
    assert "Test message" in web.received[0].json["text"]["content"]
    pages.append(client.post("/alerts/channels/new/dingtalk/", given).text)
    assert "already sends" in pages[-1]
    edit = f"/alerts/channels/{Channel.objects.get().pk}/"
    pages += [client.get(edit).text, client.post(edit, CHOICES | {"name": "renamed"}, follow=True).text]
    assert Channel.objects.values_list("name", "address", "secret").get() == ("renamed", address, "s3cret")
    assert not any(secret in page for page in pages for secret in ("t0ken", "s3cret"))
    alert()
    client.post(f"{edit}delete/")
    assert "No longer needed" in client.get("/alerts/log/").text


def test_the_mail_password_is_kept_only_for_its_server(admin, client_of):
    client, page = client_of(admin), "/alerts/settings/mail/"
    given = {"host": "smtp.example.edu", "port": 465, "security": "ssl", "sender": "p@example.edu", "username": "p"}
    client.post(page, given | {"password": "s3cret"})
    assert "s3cret" not in client.post(page, given, follow=True).text + client.get("/alerts/settings/").text
    assert "Enter the password" in client.post(page, given | {"host": "other.example.edu"}).text
    assert preferences.get(MAIL_SERVER) == given | {"password": "s3cret"}


@pytest.mark.parametrize(
    ("choices", "mails"), [(CHOICES, 1), (CHOICES | {"active": ""}, 0), (CHOICES | {"rules": []}, 0)]
)
def test_each_user_chooses_their_own_mail(smtp, manager, client_of, choices, mails):
    use_mail_server(smtp)
    client_of(manager).post("/alerts/my-mail/", choices | {"email": "me@example.edu", "test": ""})
    alert()
    send_due()
    assert len(smtp.to("me@example.edu")) == 1 + mails


def test_an_alert_raised_while_the_portal_is_down_is_sent_once_it_is_up(tmp_path):
    with web_server(listed=False) as web, Portal(tmp_path / "data", PORTAL_ALLOWED_PRIVATE_HOSTS=web.host) as portal:
        portal.run("import_posts", write_jsonl(tmp_path / "old.jsonl", [{"text": "今天的晚霞真好看"}]))
        fields = {"kind": "wecom", "name": "office", "address": web.script("/robot", ACCEPTED)}
        portal.run("shell", "-c", f"from monitoring.alerts.models import Channel; Channel.objects.create(**{fields})")
        portal.run("import_posts", write_jsonl(tmp_path / "new.jsonl", dated(CASE)))
        portal.serve()
        (request,) = wait_for(lambda: web.received)
    assert f"{portal.url}/events/1/" in request.json["text"]["content"]
