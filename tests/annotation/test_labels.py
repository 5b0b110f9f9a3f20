import pytest

from annotation.labelling import labels, progress, seeds
from annotation.models import Label, Settled, Via
from monitoring.alerts.models import Alert
from monitoring.core.errors import PortalError
from monitoring.events import decisions
from monitoring.events.choices import Reason
from monitoring.events.models import Event
from monitoring.imports import demo, services
from monitoring.jobs.services import run_here
from monitoring.posts.models import Post
from tests.annotation.steps import NO, UNSURE, YES, post, settled
from tests.fiction import CASE, POSTS, load


@pytest.fixture
def origin(db):
    return load(POSTS)


def test_a_relevant_post_reaches_review_until_its_label_changes(origin, annotator):
    labels.label(post("c1"), YES, annotator)
    labels.send_to_review()
    assert post("c1").flagged and Event.objects.listed().filter(mentions__post=post("c1"), mentions__live=True)
    labels.label(post("c1"), NO, annotator)
    labels.send_to_review()
    assert not post("c1").flagged and not post("c1").mentions.filter(live=True)


def test_undoing_restores_the_label_before_and_keeps_history(origin, annotator, colleague):
    first = labels.label(post("c1"), YES, annotator)
    second = labels.label(post("c1"), NO, annotator)
    with pytest.raises(PortalError, match="not yours"):
        labels.undo(second, colleague)
    labels.undo(second, annotator)
    assert settled("c1") == YES
    labels.undo(first, annotator)
    assert settled("c1") is None and Label.objects.count() == 2 and not post("c1").flagged


def test_disagreement_waits_for_a_managers_ruling(origin, annotator, colleague, manager):
    labels.label(post("c1"), YES, annotator)
    labels.label(post("c1"), UNSURE, colleague)
    assert settled("c1") == YES
    labels.label(post("c1"), NO, colleague)
    assert Settled.objects.get().conflict and not Settled.objects.lessons() and not post("c1").flagged
    labels.label(post("c1"), NO, manager, Via.RULING)
    labels.label(post("c1"), YES, colleague)
    assert settled("c1") == NO and not Settled.objects.get().conflict and not post("c1").flagged


@pytest.mark.parametrize(("reason", "value"), [(None, YES), (Reason.OFF_TOPIC, NO), (Reason.NOT_OURS, None)])
def test_decisions_label_only_the_posts_that_were_seen(origin, manager, reason, value):
    event = post("a1").mentions.get().event
    decision = decisions.rule(event, manager, reason=reason, seen=[post("a1").pk])
    assert (settled("a1"), settled("a2")) == (value, None)
    decisions.undo(decision, manager)
    assert settled("a1") is None


def test_a_dismissal_outranks_a_later_label(origin, manager, annotator):
    event = post("a1").mentions.get().event
    decision = decisions.rule(event, manager, reason=Reason.OFF_TOPIC, seen=[post("a1").pk])
    labels.label(post("a1"), YES, annotator)
    assert settled("a1") == NO and not post("a1").flagged
    decisions.undo(decision, manager)
    assert settled("a1") == YES and post("a1").flagged


def test_a_label_keeps_its_post_when_the_import_is_undone(origin, annotator):
    labels.label(post("c1"), NO, annotator)
    labels.undo(labels.label(post("c2"), NO, annotator), annotator)
    run_here(services.undo(origin))
    assert list(Post.objects.values_list("source_id", flat=True)) == ["c1"]


def test_demo_posts_teach_nothing_and_stay_removable(annotator):
    origin = demo.load()
    labels.label(origin.posts.first(), YES, annotator)
    assert Settled.objects.exists() and not Settled.objects.lessons()
    run_here(services.undo(origin))
    assert not Post.objects.exists() and not Label.objects.exists()


def test_kappa_matches_a_worked_example():
    # Agreement 0.7; by chance 0.5 * 0.6 + 0.5 * 0.4 = 0.5.
    found = progress.kappa([(YES, YES)] * 20 + [(YES, NO)] * 5 + [(NO, YES)] * 10 + [(NO, NO)] * 15)
    assert (found.pairs, found.share, found.kappa) == (50, 0.7, pytest.approx(0.4))
    assert progress.kappa([(NO, NO)]).kappa is None and progress.kappa([]) is None


def test_the_dry_run_counts_back_to_the_last_find():
    assert [progress.since_last_find(found) for found in ([], [True], [False] * 3, [True, False, False])] == [
        0,
        0,
        3,
        2,
    ]


def test_a_pasted_example_reaches_review_but_is_no_news(annotator):
    seeds.paste(CASE[0]["text"], YES, annotator)
    labels.send_to_review()
    assert Event.objects.listed().count() == 1 and not Alert.objects.exists()
