from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.risk import LEVELS, REASONS, PostFacts, Signals, Weights, assess, peak, signals

WEIGHTS = Weights()
STORM = [PostFacts(100 + n % 2, f"site {n % 4}", 3000, "angry") for n in range(80)]
POSTS = st.lists(
    st.builds(
        PostFacts,
        st.integers(-1, 40),
        st.sampled_from([None, "a", "b"]),
        st.none() | st.integers(0, 10**9),
        st.sampled_from([None, "angry", "happy"]),
    ),
    min_size=1,
    max_size=20,
)


def risk(posts, today, own=False, weights=WEIGHTS, stage="allegation"):
    return assess(signals(posts, "fabrication", stage, own, today), weights)


def test_a_lone_post_is_blue_and_a_storm_red():
    assert risk([PostFacts(100, "a", 3, "neutral")], 100).level == "blue"
    assert risk([PostFacts(100)], 100).level == "blue"
    assert risk(STORM, 101).level == "red"


def test_a_fresh_post_about_the_own_institution_is_never_blue():
    assert assess(signals([PostFacts(100, reach=0)], "unspecified", "allegation", True, 100), WEIGHTS).level == "yellow"


def test_it_cools_through_every_level_and_keeps_its_peak():
    levels = [risk(STORM, today).level for today in range(101, 200)]
    assert list(dict.fromkeys(levels)) == list(reversed(LEVELS))
    assert peak(STORM, "fabrication", "allegation", False, WEIGHTS) == (101, risk(STORM, 101))


def test_one_late_post_does_not_rekindle_an_old_storm():
    assert risk([*STORM, PostFacts(400, "a", 2, "neutral")], 400).level == "blue"


def test_missing_counts_are_not_low_counts():
    unknown, small = ([post._replace(reach=reach) for post in STORM[:5]] for reach in (None, 10))
    assert risk(unknown, 101).points > risk(small, 101).points
    assert "reach_unknown" in [reason.code for reason in risk(unknown, 101).reasons]


def test_anger_and_a_grave_charge_count_as_far_as_they_are_heard():
    def points(posts, kind):
        return assess(signals(posts, kind, "allegation", False, 100), WEIGHTS).points

    assert points([PostFacts(100, "a", 0, "angry")], "fabrication") == points([PostFacts(100, "a", 0)], "unspecified")
    for heard in ([PostFacts(100, "a", 50_000)], [PostFacts(100, "a", 0)] * 10):
        angry = [post._replace(emotion="angry") for post in heard]
        assert points(angry, "fabrication") == pytest.approx(points(heard, "unspecified") + 15)


def test_later_posts_are_not_seen():
    assert risk([*STORM, PostFacts(90)], 95) == risk([PostFacts(90)], 95)


def test_an_undated_event_has_volume_but_no_growth_or_cooling():
    found = signals([PostFacts(-1)] * 3, "other", "inquiry", False, 700_000)
    assert (found.posts, found.growth, found.quiet_days) == (3, 0, 0)


def test_weights_are_settings():
    assert assess(Signals(1, own=True), replace(WEIGHTS, own=90)).level == "red"


@pytest.mark.parametrize("wrong", [{"volume": -1}, {"reach": float("nan")}, {"orange": 10}, {"half_life_days": 0}])
def test_senseless_weights_are_refused(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        Weights(**wrong)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(POSTS, st.integers(40, 90))
def test_reasons_add_up_and_the_peak_is_the_highest(posts, today):
    now = risk(posts, today)
    assert sum(reason.points for reason in now.reasons) == pytest.approx(now.points)
    assert {reason.code for reason in now.reasons} <= set(REASONS)
    assert risk(posts, today + 5).points <= now.points <= risk(posts, today, own=True).points
    assert peak(posts, "fabrication", "allegation", False, WEIGHTS).risk.points >= now.points
