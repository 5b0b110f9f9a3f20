from dataclasses import asdict, fields
from datetime import date

import pytest

from mlcore.risk import REASONS, Weights
from monitoring.events import jobs, risk, wording
from monitoring.events.choices import Level
from monitoring.events.forms import WeightsForm
from monitoring.events.models import Event, Mention
from tests.events.helpers import event_of
from tests.fiction import CASE, FINDING, load, run_jobs


@pytest.fixture
def today(monkeypatch):
    def set_to(*day):
        monkeypatch.setattr(risk.timezone, "localdate", lambda *args: date(*day))

    return set_to


@pytest.fixture
def storm(db, today):
    today(2024, 3, 3)
    load([post | {"likes": 50_000, "source": f"平台{number}"} for number, post in enumerate(CASE)])
    return event_of("a1")


def test_risk_cools_and_its_peak_stays_in_lists(storm, today, manager, client_of, django_assert_num_queries):
    client, level = client_of(manager), storm.risk_level
    page = client.get(storm.get_absolute_url()).text
    assert level > Level.BLUE
    for expected in ("says nothing of guilt", "Seen on 3 platforms", "150,000", wording.suggested_response(storm)):
        assert expected in page
    today(2024, 5, 1)
    jobs.cool()
    storm.refresh_from_db()
    assert (storm.risk_level, storm.peak_level) == (Level.BLUE, level)
    assert f"Peak: {Level(level).label}" in client.get("/events/").text
    with django_assert_num_queries(1):
        jobs.cool()


def test_an_override_outlasts_new_posts_and_cooling(storm, today, manager, client_of):
    client = client_of(manager)
    client.post(f"/events/{storm.pk}/risk/", {"level": Level.RED.value, "note": "上级过问"})
    today(2024, 7, 1)
    load([FINDING])
    today(2024, 12, 1)
    jobs.cool()
    assert (event_of("a1").risk_level, event_of("a1").rated_level) == (Level.RED, Level.BLUE)
    client.post(f"/events/{storm.pk}/risk/", {"level": ""})
    assert event_of("a1").risk_level == Level.BLUE


def test_admins_set_the_weights(storm, admin, manager, client_of):
    low = asdict(Weights(yellow=1, orange=2, red=3))
    assert client_of(manager).post("/events/weights/", low).status_code == 403
    for wrong in ({"red": 2}, {"volume": "nan"}, {"half_life_days": 0}, {"kind": -1}):
        assert client_of(admin).post("/events/weights/", low | wrong).context["form"].errors
    client_of(admin).post("/events/weights/", low)
    run_jobs()
    assert event_of("a1").risk_level == Level.RED
    client_of(admin).post("/events/weights/", {"reset": ""})
    assert risk.weights() == Weights()


def test_every_weight_has_a_field_and_every_reason_its_words():
    assert set(WeightsForm().fields) == {field.name for field in fields(Weights)}
    values = {"kind": "ethics", "stage": "inquiry"}
    assert len({wording.risk_reason({"code": code, "value": values.get(code, 1)}) for code in REASONS}) == len(REASONS)


def test_the_chore_finishes_what_an_interrupted_process_left(event):
    Mention.objects.filter(post__source_id="a3").update(event=None)
    Event.objects.update(title="", stale=True)
    jobs.catch_up()
    assert event_of("a3") == event
    assert not Event.objects.filter(title="").exists()
