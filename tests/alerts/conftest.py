from datetime import datetime, timedelta

import pytest
from django.utils import timezone

from monitoring.core.times import BEIJING
from tests.servers import mail_server, web_server


@pytest.fixture
def web(db):
    with web_server() as server:
        yield server


@pytest.fixture
def smtp(db):
    with mail_server() as server:
        yield server


class Clock:
    now = datetime(2026, 3, 10, 15, 0, tzinfo=BEIJING)

    def forward(self, **span):
        self.now += timedelta(**span)


@pytest.fixture
def clock(monkeypatch):
    """It stands still at three in the afternoon until it is moved."""
    clock = Clock()
    monkeypatch.setattr(timezone, "now", lambda: clock.now)
    return clock
