from django.db import connection
from django.test.utils import CaptureQueriesContext
from rest_framework.test import APIClient

from monitoring.accounts import tokens
from monitoring.cases.choices import Period
from monitoring.cases.models import Case, RuleSet
from tests.cases.steps import decide, opened


def test_a_manager_takes_an_event_to_a_decision_by_the_forms(client_of, manager, event):
    client = client_of(manager)
    form = client.get(f"/cases/new/?event={event.pk}").context["form"]
    given = {field.name: field.value() or "" for field in form} | {"papers": "https://doi.org/10.1234/a<b>."}
    assert given["persons"] == "何启明"
    url = client.post("/cases/new/", given).url
    case = Case.objects.get()
    party, today = case.parties.get(), case.received_on
    assert (case.origin, case.evidence.count()) == ("media", 3)

    def step(act, **more):
        return client.post(f"{url}step/new/?act={act}", {"on": today, **more})

    assert step("refuse").context["form"].errors.keys() == {"note"}
    step("accept"), step("inquire")
    client.post(f"{url}finding/{party.findings.get().pk}/", {"kind": "fabrication", "outcome": "irregular"})
    refused = step("decide", note="会议决定")
    assert "notice to the accused" in refused.text
    assert "会议决定" in refused.text
    step("notice", party=party.pk), step("decide")
    client.post(f"{url}measure/new/?person={party.pk}", {"sanction": 1})
    client.post(f"{url}note/new/", {"text": "<b>已谈话</b>"})
    client.post(f"{url}edit/", given | {"title": "新名称", "reference": ""})
    page = client.get(url).text
    for shown in (
        "Decided",
        "Admonitory talk",
        "&lt;b&gt;已谈话",
        "新名称",
        case.reference,
        "doi.org/10.1234/a%3Cb%3E",
    ):
        assert shown in page
    assert "→ 新名称" in client.get(f"{url}history/").text


def test_lists_need_no_more_queries_for_more_cases(client_of, manager):
    client, counts = client_of(manager), []
    client.defaults["HTTP_AUTHORIZATION"] = f"Token {tokens.issue(manager, 'test')}"
    for _ in range(2):
        decide(opened(manager))
        with CaptureQueriesContext(connection) as queries:
            for url in ("/cases/", "/cases/due/", "/cases/ledger.xlsx", "/api/v1/cases/"):
                assert client.get(url).status_code == 200
        counts.append(len(queries))
    assert counts[1] <= counts[0]


def test_only_an_admin_edits_rule_sets(client_of, admin, manager):
    given = {"name": "校内办法", "media_start": "found", "longest_extension": 3, "warn_days": 5, "appeal": 30}
    given |= {f"{period}_unit": "days" for period in Period}
    assert client_of(manager).post("/cases/rules/new/", given).status_code == 403
    assert "too long" in client_of(admin).post("/cases/rules/new/", given | {"appeal": 10**6}).text
    client_of(admin).post("/cases/rules/new/", given)
    assert RuleSet.objects.get(name="校内办法").periods == {"appeal": [30, "days"]}
    assert "30 calendar days" in client_of(manager).get("/cases/rules/").text


def test_the_api_opens_a_case_and_records_steps(manager, colleague, annotator, event):
    mine, other, labeller = (
        APIClient(headers={"Authorization": f"Token {tokens.issue(user, 'test')}"})
        for user in (manager, colleague, annotator)
    )
    given = {"title": "核查", "received_on": "2024-09-23", "event": event.pk, "persons": ["何启明"]}
    made = mine.post("/api/v1/cases/", given, format="json").json()
    assert (made["deadlines"][0]["due"], made["event"]) == ("2024-10-17", str(event.pk))
    steps = f"/api/v1/cases/{made['id']}/steps/"
    assert mine.post(steps, {"act": "decide"}, format="json").status_code == 400
    assert other.post(steps, {"act": "accept"}, format="json").status_code == 404
    assert mine.post(steps, {"act": "accept", "on": "2024-09-25"}, format="json").json()["state"] == "accepted"
    assert [len(mine.get(f"/api/v1/cases/?state={state}").json()["results"]) for state in ("open", "lead")] == [1, 0]
    assert labeller.get("/api/v1/cases/").status_code == 403


def test_a_past_suspension_is_entered_and_removed_with_its_end(client_of, case, manager):
    decide(case)
    client, url = client_of(manager), case.get_absolute_url()
    client.post(f"{url}step/new/?act=suspend", {"on": "2024-10-10", "resumed_on": "2024-10-20", "note": "等待鉴定"})
    assert "2025-04-18" in client.get(url).text
    client.post(f"{url}step/{case.steps.get(act='suspend').pk}/remove/")
    assert "2025-04-08" in client.get(url).text
