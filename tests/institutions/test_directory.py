import pytest

from mlcore.names import Institution
from monitoring.core.errors import PortalError
from monitoring.events import decisions, regrouping
from monitoring.events.choices import Reason
from monitoring.events.reading import outdated
from monitoring.institutions import editing
from monitoring.institutions.models import institution_url
from monitoring.institutions.vocabulary import directory, segmenter
from tests.events.helpers import event_of, exported, members, mentions_of
from tests.fiction import POSTS, load, run_jobs

HOSPITAL = {"id": "h1", "text": "青溪医院主任医师郑学文被举报买卖论文、数据造假", "published_at": "2024-05-02"}


def test_an_edit_rereads_posts_without_moving_them_or_undoing_corrections(admin, client_of):
    load(POSTS)
    event = event_of("a1")
    decisions.correct_name(event, admin, type="person", old="何启明", new="何其铭")
    decisions.correct_name(event_of("b1"), admin, type="institution", old="云泽理工大学", new="云泽工学院")
    split = regrouping.move(event, mentions_of("a3"), None, admin).target
    client_of(admin).post("/institutions/edit/", {"name": "东岭科技大学", "aliases": "东岭大学\r\n东岭科大"})
    editing.save(Institution("云泽大学", ("云泽理工大学",)), admin)
    run_jobs()
    assert not outdated().exists()
    assert (members(event), members(split)) == ({"a1", "a2"}, {"a3"})
    assert (event_of("a1").concerned, event_of("b1").concerned) == (["东岭科技大学"], ["云泽工学院"])
    assert exported("a1")["institutions"] == [{"text": "东岭大学", "name": "东岭科技大学"}]
    assert exported("a3")["persons"] == ["何其铭"]


def test_following_edits_costs_one_query(admin, client_of, django_assert_num_queries):
    text = "他在研究蓝湖纸鸢效应"
    assert "蓝湖纸鸢效应" not in segmenter().cut(text)
    client_of(admin).post("/institutions/words/", {"words": "蓝湖纸鸢效应\n\n"})
    assert "蓝湖纸鸢效应" in segmenter().cut(text)
    built = directory()
    with django_assert_num_queries(1):
        assert directory() is built


def test_shipped_entries_are_changed_hidden_and_restored(admin, client_of):
    client = client_of(admin)
    client.post("/institutions/edit/?name=武汉大学", {"name": "武汉大学", "aliases": "珞珈学府"})
    assert (directory().resolve("珞珈学府"), directory().resolve("武大")) == ("武汉大学", None)
    for action, short, expected in (
        ("hide", "珞珈学府", None),
        ("show", "珞珈学府", "武汉大学"),
        ("revert", "武大", "武汉大学"),
    ):
        client.post("/institutions/change/", {"name": "武汉大学", "do": action})
        assert directory().resolve(short) == expected


def test_a_renamed_institution_keeps_its_old_name_and_units(admin):
    editing.save(Institution("东岭学院"), admin)
    editing.save(Institution("青溪医院", parent="东岭学院"), admin)
    editing.save(Institution("东岭大学"), admin, was="东岭学院")
    assert directory().resolve("东岭学院") == directory().parent_of("青溪医院") == "东岭大学"
    for wrong, was in (
        (Institution("东岭大学", parent="青溪医院"), "东岭大学"),
        (Institution("东岭大学", parent="无此大学"), "东岭大学"),
        (Institution("青溪医院"), ""),
    ):
        with pytest.raises(PortalError):
            editing.save(wrong, admin, was=was)


def test_a_hospitals_events_roll_up(admin, manager, client_of):
    editing.save(Institution("东岭大学", ("Dongling University",)), admin)
    editing.save(Institution("东岭大学医学部", parent="东岭大学"), admin)
    editing.save(Institution("青溪医院", parent="东岭大学医学部"), admin)
    load([*POSTS, HOSPITAL])
    client = client_of(manager)
    context = client.get(institution_url("东岭大学")).context
    assert set(context["page"]) == {event_of("a1"), event_of("h1")}
    for _label, count, path in [*context["over_time"].rows, *context["kinds"].rows]:
        assert len(client.get(path).context["page"]) == count
    assert list(client.get(institution_url("青溪医院")).context["page"]) == [event_of("h1")]
    assert list(client.get(institution_url("云泽理工大学")).context["page"]) == [event_of("b1")]

    def found(words):
        return [
            (each.name, events) for each, events, _listed in client.get("/institutions/", {"q": words}).context["rows"]
        ]

    assert found("dongling") == [("东岭大学", 2)]
    decisions.rule(event_of("h1"), manager, reason=Reason.UNFOUNDED, seen=[])
    assert found("")[0][1] == 1
    assert ("华中农业大学", 0) in found("华中农大")


def test_only_admins_edit(manager, annotator, client_of):
    paths = [f"/institutions/{page}/" for page in ("edit", "changes", "change", "registers", "words")]
    assert {client_of(manager).post(path).status_code for path in paths} == {403}
    assert client_of(annotator).get("/institutions/").status_code == 403
    assert {client_of(manager).get(institution_url(name)).status_code for name in ("", "无此大学", "\0")} == {404}
