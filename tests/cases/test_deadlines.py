from datetime import date, timedelta

import pytest
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from monitoring.alerts.models import Alert, Receipt
from monitoring.cases import reminders, services, team
from monitoring.cases.calendar import Calendar, add_months
from monitoring.cases.deadlines import Clock, pressing
from monitoring.cases.models import RuleSet, Target
from monitoring.core.errors import PortalError
from tests.cases.steps import day, deadlines, decide, impose, inquire, opened, take


def test_working_days_skip_national_day_and_count_the_working_weekends(case):
    """24-27 Sep, Sunday 29, 30; 8-11 Oct, Saturday 12; 14-17 Oct."""
    assert deadlines(case)["acceptance"].due == date(2024, 10, 17)


def test_a_new_year_holiday_can_be_worked_for_in_december():
    assert Calendar().is_working(date(2011, 12, 31))


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.dates(date(2019, 1, 1), date(2026, 1, 1)), st.integers(1, 120))
def test_a_period_holds_exactly_its_working_days(start, count):
    calendar = Calendar()
    due = calendar.add_working_days(start, count)
    assert calendar.is_working(due)
    assert sum(calendar.is_working(start + timedelta(n + 1)) for n in range((due - start).days)) == count


def test_a_month_that_is_too_short_ends_on_its_last_day():
    assert add_months(date(2023, 8, 31), 6) == date(2024, 2, 29)
    assert add_months(date(2024, 8, 31), 6) == date(2025, 2, 28)


def test_extension_and_suspension_move_the_inquiry(case):
    inquire(case)
    assert deadlines(case)["inquiry"].due == date(2025, 4, 8)
    take(case, "suspend", "2024-11-01")
    stopped = deadlines(case, "2025-06-01")["inquiry"]
    assert (stopped.status, stopped.due - day("2025-06-01")) == ("paused", day("2025-04-08") - day("2024-11-01"))
    take(case, "resume", "2024-11-11")
    take(case, "extend", "2025-04-01", months=4)
    assert deadlines(case)["inquiry"].due == date(2025, 8, 18)
    with pytest.raises(PortalError, match="6 months"):
        take(case, "extend", "2025-08-01", months=3)


def test_suspending_after_time_ran_out_does_not_hide_the_delay(case):
    inquire(case)
    take(case, "suspend", "2025-05-01")
    assert deadlines(case, "2025-09-01")["inquiry"].status == "late"


def test_the_periods_after_a_decision(case):
    decide(case)
    impose(case, 5, "2027-11-20")
    for act, on in [("serve", "2024-11-22"), ("appeal", "2024-11-25"), ("appeal_accept", "2024-11-26")]:
        take(case, act, on)
    found = {code: (str(each.due), each.status) for code, each in deadlines(case, "2024-12-05").items()}
    assert found == {
        "acceptance": ("2024-10-17", "met"),
        "inquiry": ("2025-04-08", "met"),
        "report_up": ("2024-12-04", "late"),
        "appeal": ("2024-12-13", "met"),
        "appeal_acceptance": ("2024-12-16", "met"),
        "review": ("2025-04-09", "running"),
        "measure": ("2027-11-20", "running"),
    }


def test_a_rule_set_chooses_the_periods_and_a_media_leads_start(manager, event):
    rules = RuleSet.objects.create(name="校内办法", periods={"media_acceptance": [8, "days"]}, media_start="published")
    case = opened(manager, "2024-03-05", event, origin="media", rule_set=rules)
    assert deadlines(case)["media_acceptance"].due == date(2024, 3, 9)
    RuleSet.objects.update(roll_forward=True)
    assert deadlines(case)["media_acceptance"].due == date(2024, 3, 11)
    inquire(case)
    assert "inquiry" not in deadlines(case)


def test_an_unknown_year_is_provisional_until_the_office_enters_it(client_of, admin, case):
    type(case).objects.update(received_on=date(2090, 9, 25))
    assert deadlines(case)["acceptance"].provisional
    client, url = client_of(admin), "/cases/calendar/2090/"
    assert client.post(url, {"days_off": "10-01~10-07", "working_weekends": "10-09"}).status_code == 200  # a Monday
    assert client.post(url, {"days_off": "2月30日"}).status_code == 200
    client.post(url, {"days_off": "10月1日至7日", "working_weekends": "2090-09-30\n10/8"})
    entered = deadlines(case)["acceptance"]
    assert (entered.provisional, entered.due) == (False, date(2090, 10, 19))


def test_members_alone_are_told_once_at_each_stage_until_it_is_met(manager, colleague, admin):
    today = timezone.localdate()
    case = opened(manager, today)
    team.add(case, manager, colleague)
    due = deadlines(case)["acceptance"].due
    for now in [today, due - timedelta(1), due - timedelta(1), due, due + timedelta(1), due + timedelta(2)]:
        reminders.remind_all(Clock(today=now))
    assert list(Alert.objects.order_by("pk").values_list("level", "private")) == [(1, True), (2, True), (3, True)]
    assert set(Receipt.objects.values_list("user", flat=True)) == {manager.pk, colleague.pk}
    assert Alert.objects.unacknowledged().count() == 1
    take(case, "accept", today)
    assert not Alert.objects.unacknowledged().exists()


def test_a_superiors_deadline_is_due_even_in_a_finished_case(client_of, case, manager, colleague):
    take(case, "refuse", "2024-09-25")
    target = Target(case=case, title="省科技厅要求反馈", due_on=timezone.localdate())
    services.put(case, manager, target)
    assert [each.status for each in pressing(manager)] == ["today"]
    for url in ("/dashboard/", "/cases/due/"):
        assert target.title in client_of(manager).get(url).text
        assert target.title not in client_of(colleague).get(url).text
    target.met_on = target.due_on
    services.put(case, manager, target)
    assert not pressing(manager)


def test_whoever_takes_over_an_overdue_case_takes_over_its_red_alert(manager, admin):
    case = opened(manager)
    team.hand_over(case, manager, admin)
    team.remove(case, admin, manager)
    assert Alert.objects.visible_to(admin).unacknowledged().get().topic == case.topic
    assert not Alert.objects.visible_to(manager).exists()
