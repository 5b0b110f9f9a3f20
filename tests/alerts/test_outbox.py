import threading
from datetime import time, timedelta

import pytest
from django.db import transaction

from monitoring.alerts import escalation, outbox, services
from monitoring.alerts.models import Alert, Channel, Delivery, Rule
from monitoring.events.choices import Level
from tests.alerting import ACCEPTED, alert, channel_to, send_due, use_mail_server
from tests.processes import wait_for
from tests.servers import Answer


def test_an_alert_is_raised_once_and_only_with_its_transaction(web):
    channel_to(web)
    with pytest.raises(ZeroDivisionError), transaction.atomic():
        alert()
        raise ZeroDivisionError
    assert not Delivery.objects.exists()
    assert alert() and not alert()
    send_due()
    send_due()
    assert len(web.received) == 1


def test_a_failed_send_is_tried_again_with_back_off(web, clock):
    channel_to(web, Answer(status=503), Answer(status=429, headers={"Retry-After": 100}), ACCEPTED)
    alert()
    for seconds, tries in ((0, 1), (4, 1), (2, 2), (90, 2), (11, 3), (999, 3)):
        clock.forward(seconds=seconds)
        send_due()
        assert len(web.received) == tries
    assert len({request.json["id"] for request in web.received}) == 1
    assert Delivery.objects.values_list("state", "attempts", "error").get() == ("sent", 3, "")


def test_a_long_outage_is_reported_once_and_loses_nothing(web, clock, admin):
    channel_to(web, *[Answer(status=500)] * 20, ACCEPTED)
    alert()
    for _ in range(21):
        clock.forward(minutes=5)
        send_due()
    assert Delivery.objects.get().state == "sent"
    assert Alert.objects.visible_to(admin).filter(rule=Rule.CHANNEL).count() == 1


def test_a_permanent_error_is_shown_and_sent_once_it_is_fixed(web, admin, client_of):
    channel = channel_to(web, Answer({"errcode": 93000}), ACCEPTED, kind="wecom")
    alert()
    send_due()
    assert Delivery.objects.get().state == "failed"
    assert "93000" in client_of(admin).get("/alerts/log/").text
    client_of(admin).post(f"/alerts/channels/{channel.pk}/test/")
    send_due()
    assert Delivery.objects.get().state == "sent"


def test_a_lease_holds_off_others_until_it_ends(web, clock):
    channel = channel_to(web, lease_until=clock.now + timedelta(minutes=1), holder="elsewhere:1")
    alert()
    assert not outbox.send_next(channel.pk)
    clock.forward(seconds=61)
    send_due()
    assert len(web.received) == 1


@pytest.mark.parametrize(("kind", "most", "seconds"), [("wecom", 20, 60), ("dingtalk", 20, 60), ("feishu", 5, 1)])
def test_rates_hold_and_what_waited_goes_as_a_digest(web, clock, kind, most, seconds):
    channel_to(web, kind=kind)
    for number in range(most + 6):
        alert(str(number))
        send_due()
    assert len(web.received) == most
    clock.forward(seconds=seconds + 0.1)
    send_due()
    assert len(web.received) == most + 1
    assert "6 alerts" in web.received[-1].body.decode()


def test_quiet_hours_and_digests_hold_all_but_red(web, clock):
    channel_to(web, path="/quiet", quiet_from=time(14), quiet_until=time(7))
    channel_to(web, path="/daily", pace="daily", digest_time=time(9))
    channel_to(web, path="/hourly", pace="hourly")
    alert("a"), alert("b"), alert("urgent", level=Level.RED)
    for hours, counts in ((0, [1, 1, 1]), (1, [1, 1, 2]), (15, [3, 1, 2]), (2, [3, 2, 2])):
        clock.forward(hours=hours)
        send_due()
        assert [len(web.at(path)) for path in ("/quiet", "/daily", "/hourly")] == counts
    assert [entry["summary"] for entry in web.at("/daily")[1].json["alerts"]] == ["about a", "about b"]


def test_a_retry_does_not_break_the_quiet(web, clock):
    channel_to(web, Answer(status=500), ACCEPTED, quiet_from=time(15, 1), quiet_until=time(16))
    alert()
    for minutes, tries in ((0, 1), (2, 1), (58, 2)):
        clock.forward(minutes=minutes)
        send_due()
        assert len(web.received) == tries


def test_red_escalates_until_it_is_acknowledged(web, clock, manager, client_of):
    channel_to(web, path="/office")
    channel_to(web, path="/director", pace="escalations")
    red = alert(level=Level.RED)
    for minutes, counts in ((0, (1, 0)), (29, (1, 0)), (1, (2, 1)), (59, (2, 1)), (1, (3, 2))):
        clock.forward(minutes=minutes)
        escalation.escalate()
        send_due()
        assert (len(web.at("/office")), len(web.at("/director"))) == counts
    client_of(manager).post(f"/alerts/{red.pk}/acknowledge/")
    clock.forward(days=1)
    escalation.escalate()
    send_due()
    assert len(web.received) == 5
    assert Alert.objects.get().acknowledged_by == manager


def test_a_private_alert_reaches_only_present_members(web, smtp, clock, admin, django_user_model, client_of):
    use_mail_server(smtp)
    channel_to(web), channel_to(web, path="/director", pace="escalations")
    Channel.objects.create(kind="email", name="list", address="all@example.edu")
    names = ("member", "recused", "disabled", "outsider")
    member, recused, disabled, _ = [
        django_user_model.objects.create(username=n, email=f"{n}@example.edu") for n in names
    ]
    due = alert(rule=Rule.DEADLINE, level=Level.RED, recipients=[member, recused, disabled], topic="case:1")
    services.withdraw_access("case:1", recused)
    django_user_model.objects.filter(pk=disabled.pk).update(is_active=False)
    for _ in range(2):
        send_due()
        clock.forward(hours=1)
        escalation.escalate()
    assert [message["To"] for message in smtp.messages] == ["member@example.edu"] * 2
    assert not web.received
    for user, status in ((member, 200), (recused, 404), (admin, 404)):
        client = client_of(user)
        assert client.get(due.get_absolute_url()).status_code == status
        assert all((due.summary in client.get(page).text) == (user == member) for page in ("/alerts/", "/alerts/log/"))
    services.settle("case:1")
    assert not Alert.objects.unacknowledged()


@pytest.mark.django_db(transaction=True)
def test_a_slow_channel_delays_no_other_and_two_workers_send_once(web):
    released = threading.Event()
    channel_to(web, lambda request: released.wait(60) and ACCEPTED, path="/slow")
    channel_to(web, path="/quick")
    alert()
    senders = outbox.dispatch() + outbox.dispatch()
    wait_for(Delivery.objects.filter(recipient="quick", state="sent").exists)
    assert Delivery.objects.get(recipient="slow").state == "waiting"
    released.set()
    for sender in senders:
        sender.join()
    assert sorted(request.path for request in web.received) == ["/quick", "/slow"]


def test_an_idle_outbox_costs_one_query(web, django_assert_num_queries):
    channel_to(web)
    with django_assert_num_queries(1):
        assert not outbox.dispatch()
