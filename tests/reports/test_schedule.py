from datetime import datetime

import pytest
from django.utils import timezone

from monitoring.alerts.models import Alert
from monitoring.core.errors import PortalError
from monitoring.core.times import BEIJING
from monitoring.reports import options, services
from monitoring.reports.models import Report
from monitoring.reports.schedule import make_due
from monitoring.sources.models import Source

pytestmark = pytest.mark.django_db


@pytest.fixture
def at(monkeypatch):
    """Sets the clock to a moment in March 2024, whose 4th was a Monday."""

    def move(day, hour):
        monkeypatch.setattr(timezone, "now", lambda: datetime(2024, 3, day, hour, tzinfo=BEIJING))

    return move


def made():
    make_due()
    return [(report.kind, report.last_day.day) for report in Report.objects.order_by("pk")]


def test_each_period_once_with_its_alert_and_catching_up(at):
    at(2, 7)
    assert made() == []
    options.save(daily=True, weekly=True)
    assert made() == []
    at(2, 9)
    assert made() == made() == [("daily", 1)]
    at(4, 9)
    assert made() == [("daily", 1), ("daily", 2), ("daily", 3), ("weekly", 3)]
    weekly = Report.objects.get(kind="weekly")
    assert services.for_period(weekly.first_day, weekly.last_day, None) == weekly
    links = [report.get_absolute_url() for report in Report.objects.order_by("pk")]
    assert list(Alert.objects.filter(rule="report").order_by("pk").values_list("link", flat=True)) == links
    with pytest.raises(PortalError):
        services.delete(weekly)
    options.save(daily=False, weekly=False)
    at(11, 9)
    assert len(made()) == 4


def test_it_waits_for_the_feeds_after_the_machine_was_off(at):
    at(1, 17)
    Source.objects.create(name="校园新闻", kind="feed", address="https://news.example/rss", succeeded_at=timezone.now())
    at(2, 9)
    options.save(daily=True, weekly=False)
    assert made() == []
    Source.objects.update(succeeded_at=timezone.now())
    assert made() == [("daily", 1)]
