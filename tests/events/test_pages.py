import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.html import strip_tags

from mlcore.emotion import attended
from monitoring.events import decisions, regrouping
from monitoring.events.models import Event
from tests.events.helpers import NOTICE, event_of, mentions_of
from tests.fiction import CASE, load

TABS = ("", "connections/", "correct/", "destination/")


def test_posts_show_the_words_behind_their_emotion_and_stay_text(event, manager, client_of):
    load([CASE[0] | {"id": "x", "text": CASE[0]["text"] + " 1<2 & 太气愤了"}])
    page = client_of(manager).get(event.get_absolute_url())
    for shown in page.context["posts"]:
        html, text = "".join(piece for piece, _marked in shown.pieces), shown.post.text
        assert strip_tags(html) == text.replace("&", "&amp;").replace("<", "&lt;")
        assert "".join(re.findall('"felt">(.*?)</u>', html)) == "".join(text[a:b] for a, b in attended(text))
    assert sum(count for _label, count, _path in page.context["emotions"].rows) == 4


def test_a_batch_notice_shows_only_the_events_own_item(db, manager, client_of):
    load([NOTICE])
    page = strip_tags(client_of(manager).get(Event.objects.get(terms__contains="孙海涛").get_absolute_url()).text)
    assert "取消其申报资格五年" in page
    assert "周立群" not in page


def test_the_graph_joins_events_and_leaves_out_persons_and_the_merely_mentioned(event, other, manager, client_of):
    decisions.correct_name(event, manager, type="institution", new="云泽理工大学", role="concerned")
    decisions.correct_name(event, manager, type="institution", old="东岭大学", new="东岭大学", role="mentioned")
    context = client_of(manager).get(f"/events/{event.pk}/connections/").context
    nodes = {trace["name"]: list(trace["hovertext"]) for trace in context["graph"].figure["data"][1:]}
    assert (nodes["Other events"], nodes["Institutions"]) == ([other.title], ["云泽理工大学"])
    words = [word for word, *_ in context["cloud"]]
    assert nodes["Keywords"]
    assert set(nodes["Keywords"]) <= set(words)
    assert not re.search("何启明|东岭", "".join(words))


def test_ticked_posts_lead_to_a_choice_of_event(event, other, manager, client_of):
    client, ticked = client_of(manager), mentions_of("a1")
    context = client.post(f"/events/{event.pk}/move/", {"mention": ticked, "elsewhere": ""}, follow=True).context
    assert (context["mentions"], list(context["found"])) == (ticked, [other])
    for words, found in (("罗文斌", [other]), (other.pk, [other]), ("何启明", [])):
        assert list(client.get(f"/events/{event.pk}/destination/", {"q": words}).context["found"]) == found
    assert "Tick some posts first." in client.post(f"/events/{event.pk}/move/", follow=True).text


def test_queries_do_not_grow_with_posts(event, manager, client_of):
    client = client_of(manager)

    def queries():
        with CaptureQueriesContext(connection) as captured:
            assert {client.get(f"/events/{event.pk}/{tab}").status_code for tab in TABS} == {200}
        return len(captured)

    before = queries()
    load([CASE[0] | {"id": f"x{number}"} for number in range(12)])
    assert event_of("a1").post_count == 15
    assert queries() <= before


@pytest.mark.parametrize("method", ["get", "post"])
def test_annotators_are_kept_out(event, annotator, client_of, method):
    send = getattr(client_of(annotator), method)
    paths = (*TABS, "name/", "merge/", "move/", "risk/")
    assert {send(f"/events/{event.pk}/{path}").status_code for path in paths} == {403}


def test_a_piece_of_a_larger_event_is_offered_its_whole(event, manager, client_of):
    client = client_of(manager)
    piece = regrouping.move(event, mentions_of("a1"), None, manager).target
    assert client.get(piece.get_absolute_url()).context["whole"] == event
    assert client.get(event.get_absolute_url()).context["whole"] is None
    decisions.rule(Event.objects.get(pk=piece.pk), manager, reason=None, seen=[])
    assert client.get(piece.get_absolute_url()).context["whole"] is None


def test_a_confirmed_event_stays_on_the_dashboard_until_it_cools(event, manager, client_of):
    decisions.rule(event, manager, reason=None, seen=[])
    for level, shown in ((3, [event]), (0, [])):
        Event.objects.filter(pk=event.pk).update(risk_level=level)
        assert list(client_of(manager).get("/dashboard/").context["active"]) == shown
