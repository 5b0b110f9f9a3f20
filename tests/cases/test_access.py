import io
import zipfile

import pytest
from django.core.exceptions import PermissionDenied
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from monitoring.accounts import tokens
from monitoring.alerts.models import Alert
from monitoring.audit.models import Entry
from monitoring.cases import services, team, urls
from monitoring.cases.models import Case
from monitoring.core.errors import PortalError
from tests.cases.steps import opened

SECRET, REPORTER = "数据问题核查", "苏晚晴"


def read(response):
    body = b"".join(response.streaming_content) if response.streaming else response.content
    if body.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(body)) as archive:
            body = b"".join(name.encode() + archive.read(name) for name in archive.namelist())
    return body.decode(errors="replace")


def overviews(client, user):
    pages = [
        "/cases/",
        "/cases/?q=何启明",
        "/cases/due/",
        "/cases/ledger.xlsx",
        "/dashboard/",
        "/alerts/",
        "/alerts/log/",
    ]
    pages += ["/jobs/", "/audit/", "/audit/log.csv", "/cases/recover/", "/cases/rules/"]
    token = {"Authorization": f"Token {tokens.issue(user, 'test')}"}
    return "".join(read(client.get(url, headers=token)) for url in [*pages, "/api/v1/cases/", "/api/v1/cases/1/"])


def case_urls(case, attachment):
    values = {"case": case.pk, "pk": attachment.pk, "sort": "person"}
    for route in urls.urlpatterns:
        if "case" in route.pattern.converters:
            yield reverse(f"cases:{route.name}", kwargs={name: values[name] for name in route.pattern.converters})


@pytest.mark.parametrize("recused", [False, True])
def test_an_admin_outside_the_case_finds_it_nowhere(client_of, manager, admin, event, recused):
    case, client = opened(manager, event=event), client_of(admin)
    attachment = services.attach(case, manager, SimpleUploadedFile("笔录.txt", b"x"))
    if recused:
        team.add(case, manager, admin)
        services.put(case, manager, case.targets.model(case=case, title="期限", due_on=case.received_on))
        assert SECRET in overviews(client, admin)
        assert Alert.objects.visible_to(admin).filter(topic=case.topic).exists()
        team.recuse(case, manager, admin, "师生关系")
    seen = overviews(client, admin) + client.get(event.get_absolute_url()).text
    assert not [word for word in (SECRET, case.reference, "笔录", "师生关系", f"/cases/{case.pk}/") if word in seen]
    assert not Alert.objects.visible_to(admin).filter(topic=case.topic).exists()
    for url in case_urls(case, attachment):
        assert client.get(url).status_code in (404, 405)
        assert client.post(url, {"do": "add", "person": admin.pk, "reason": "x"}).status_code == 404
    assert Entry.objects.filter(case=case.pk, user=admin, action="refused").exists()


def test_a_recused_person_has_no_way_back(manager, admin, colleague, event):
    case = opened(manager, event=event)
    team.recuse(case, manager, admin, "合作者")
    with pytest.raises(PermissionDenied):
        team.lift_recusal(case, admin, admin, "x")
    for attempt in (team.add, team.hand_over):
        with pytest.raises(PortalError):
            attempt(case, manager, admin)
    with pytest.raises(PortalError):
        opened(admin, event=event)
    manager.is_active = False
    manager.save()
    with pytest.raises(PortalError):
        team.recover(admin, case.pk, colleague, "x")


def test_a_case_always_keeps_its_owner_and_takes_no_annotator(case, manager, annotator):
    with pytest.raises(PortalError):
        team.remove(case, manager, manager)
    with pytest.raises(PortalError):
        team.add(case, manager, annotator)


def test_a_case_whose_members_have_left_is_recovered_audibly(client_of, case, manager, admin, colleague):
    with pytest.raises(PortalError):
        team.recover(admin, case.pk, admin, "好奇")
    manager.is_active = False
    manager.save()
    client = client_of(admin)
    assert SECRET not in client.get("/cases/recover/").text
    client.post("/cases/recover/", {"orphan": case.pk, "person": colleague.pk, "reason": "原承办人调离"})
    assert Case.objects.visible_to(colleague).get().owner == colleague
    assert not Case.objects.visible_to(admin).exists()
    assert Alert.objects.visible_to(colleague).filter(rule="case").exists()
    assert "原承办人调离" in client.get("/audit/").text
    assert "原承办人调离" in client_of(colleague).get(case.get_absolute_url()).text


def test_the_reporter_is_shown_only_for_a_logged_reason(client_of, admin):
    case, client = opened(admin), client_of(admin)
    letter = services.attach(case, admin, SimpleUploadedFile(f"{REPORTER}.txt", REPORTER.encode()), sealed=True)
    unseal, download = f"/cases/{case.pk}/unseal/", f"/cases/{case.pk}/files/{letter.pk}/"
    assert REPORTER in client.post(unseal, {"reason": "告知受理情况"}).text
    assert REPORTER in read(client.post(download, {"reason": "核对原件"}))
    assert Entry.objects.filter(what="Seal opened", case=case.pk).count() == 2
    seen = overviews(client, admin) + "".join(read(client.get(url)) for url in case_urls(case, letter))
    seen += read(client.post(f"/cases/{case.pk}/bundle/")) + client.post(unseal).text + client.post(download).text
    assert SECRET in seen
    assert REPORTER not in seen


def test_a_part_of_another_case_cannot_be_reached_through_ones_own(client_of, case, colleague):
    own, party = opened(colleague), case.parties.get()
    for path in (f"person/{party.pk}/", f"finding/{party.findings.get().pk}/", f"measure/new/?person={party.pk}"):
        assert client_of(colleague).get(f"/cases/{own.pk}/{path}").status_code == 404
