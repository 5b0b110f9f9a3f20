import random

import pytest

from monitoring.core.errors import PortalError
from monitoring.events import decisions, regrouping
from monitoring.events.choices import Kind, Level, Reason, Status
from monitoring.events.models import Decision, Event
from monitoring.events.signals import event_split, events_merged
from monitoring.posts.models import Post
from tests.events.helpers import NOTICE, event_of, everything, members, mentions_of, read_all_again, rescreen_at
from tests.fiction import FINDING, load


def test_a_merge_sticks_and_links_follow(event, other, manager, client_of):
    client = client_of(manager)
    decisions.add_note(event, manager, "先问学院")
    client.post(f"/events/{event.pk}/merge/", {"target": other.pk})
    rescreen_at(None)
    read_all_again()
    load([FINDING])
    assert members(other) == {"a1", "a2", "a3", "a4", "b1", "b2"}
    page = client.get(f"/events/{event.pk}/", follow=True)
    assert page.context["event"] == other
    assert "先问学院" in page.text


def test_undoing_a_merge_sends_later_posts_to_their_own_case(event, other, manager):
    merge = regrouping.merge(event, other, manager)
    load([FINDING])
    decisions.undo(merge, manager)
    assert (members(event), members(other)) == ({"a1", "a2", "a3", "a4"}, {"b1", "b2"})


def test_a_merge_keeps_a_confirmation_but_no_override_that_hides_risk(event, other, manager):
    decisions.rule(event, manager, reason=None, seen=[])
    decisions.rule(other, manager, reason=Reason.NOT_OURS, seen=[])
    decisions.override_risk(event, manager, Level.BLUE)
    decisions.override_risk(other, manager, Level.RED)
    regrouping.merge(event, other, manager)
    other.refresh_from_db()
    assert (other.status, other.risk_level) == (Status.CONFIRMED, Level.RED)


def test_a_split_sticks_and_its_undoing_leaves_a_pointer(event, manager, client_of):
    client = client_of(manager)
    new = client.post(f"/events/{event.pk}/move/", {"mention": mentions_of("a3")}, follow=True).context["event"]
    rescreen_at(2)
    rescreen_at(None)
    read_all_again()
    assert (members(event), members(new)) == ({"a1", "a2"}, {"a3"})
    client.post(f"/events/decisions/{Decision.objects.get().pk}/undo/")
    assert client.get(f"/events/{new.pk}/", follow=True).context["event"].post_count == 3


def test_one_item_of_a_notice_moves_alone(event, manager, client_of):
    load([NOTICE])
    client = client_of(manager)
    first, second = (Event.objects.get(terms__contains=name) for name in ("周立群", "孙海涛"))
    client.post(f"/events/{first.pk}/move/", {"mention": first.mentions.get().pk, "target": event.pk})
    assert "n1" in members(event) & members(second)
    page = client.get(event.get_absolute_url()).text
    assert "周立群" in page
    assert "孙海涛" not in page


def test_a_post_moved_out_of_an_off_topic_event_is_no_longer_off_topic(event, other, manager):
    decisions.rule(event, manager, reason=Reason.OFF_TOPIC, seen=Post.objects.values_list("pk", flat=True))
    regrouping.move(event, mentions_of("a1"), other, manager)
    assert set(Post.objects.filter(verdict=False).values_list("source_id", flat=True)) == {"a2", "a3"}


def test_other_apps_hear_of_merges_and_splits_before_the_summing_up(event, other, manager):
    heard = []

    def listen(signal, source, target, **kwargs):
        heard.append((signal, source.pk, Event.objects.get(pk=target.pk).post_count, target.mentions.count()))

    events_merged.connect(listen)
    event_split.connect(listen)
    decisions.undo(regrouping.merge(event, other, manager), manager)
    regrouping.move(event, mentions_of("a1"), None, manager)
    assert heard == [(events_merged, event.pk, 2, 5), (event_split, other.pk, 0, 3), (event_split, event.pk, 0, 1)]


def test_refusals_change_nothing(event, other, manager):
    split = regrouping.move(event, mentions_of("a3"), None, manager)
    regrouping.merge(event_of("a3"), other, manager)
    before = everything()
    for refused in (
        lambda: regrouping.merge(event, event, manager),
        lambda: regrouping.merge(other, split.target, manager),
        lambda: regrouping.move(event, mentions_of("a1", "a2"), None, manager),
        lambda: regrouping.move(event, mentions_of("a1", "b1"), other, manager),
        lambda: decisions.undo(split, manager),
    ):
        with pytest.raises(PortalError):
            refused()
    assert everything() == before


def _some_decision(rng, user):
    events = list(Event.objects.listed().order_by("pk"))
    event, target = rng.choice(events), rng.choice(events)
    mention = rng.choice(event.mentions.order_by("pk"))
    type_ = rng.choice(["person", "institution"])
    old = rng.choice([party["name"] for party in event.card[f"{type_}s"]] + [""])
    role = rng.choice(["mentioned", "accused" if type_ == "person" else "concerned"])
    return rng.choice(
        [
            lambda: regrouping.merge(event, target, user),
            lambda: regrouping.move(event, [mention.pk], None, user),
            lambda: regrouping.move(event, [mention.pk], target, user),
            lambda: decisions.rule(event, user, reason=rng.choice([None, Reason.OFF_TOPIC]), seen=[mention.post_id]),
            lambda: decisions.correct_name(event, user, type=type_, old=old, new=rng.choice(["甲乙", old or "丙丁"]), role=role),
            lambda: decisions.correct_name(event, user, type=type_, old=old),
            lambda: decisions.set_kind(event, user, Kind.ETHICS),
            lambda: decisions.retitle(event, user, "新标题"),
            lambda: decisions.override_risk(event, user, Level.ORANGE),
        ]
    )()  # fmt: skip


@pytest.mark.parametrize("seed", range(5))
def test_any_run_of_decisions_is_undone_exactly(event, manager, seed):
    rng, steps = random.Random(seed), []
    while len(steps) < 10:
        before = everything()
        try:
            steps.append((_some_decision(rng, manager), before))
        except PortalError:
            assert everything() == before
    for decision, before in reversed(steps):
        decisions.undo(decision, manager)
        assert everything() == before
