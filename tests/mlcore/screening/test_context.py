import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.screening.context import FLOOR, WINDOW_DAYS, with_context

ALLEGATION = "岚江大学教授訾砚舟被举报论文造假"
FOLLOW_UP = "岚江大学回应訾砚舟事件"
UNRELATED = "某大学教授被举报论文难写"


def run(*posts):
    texts, days, own = zip(*posts, strict=True)
    return with_context(texts, np.array(days), np.array(own))


@pytest.mark.parametrize("gap", [-WINDOW_DAYS, 0, 1, WINDOW_DAYS])
def test_a_follow_up_borrows_and_shared_concept_words_do_not(gap):
    final, lender = run((ALLEGATION, 100, 0.98), (FOLLOW_UP, 100 + gap, 0.05), (UNRELATED, 100, 0.05))
    assert lender.tolist() == [-1, 0, -1]
    assert final[0] == 0.98 and 0.5 < final[1] < 0.98 and final[2] == 0.05


@pytest.mark.parametrize(("day", "own"), [(101 + WINDOW_DAYS, 0.05), (-1, 0.05), (100, FLOOR / 2)])
def test_too_late_undated_or_too_weak_borrows_nothing(day, own):
    final, lender = run((ALLEGATION, 100, 0.98), (FOLLOW_UP, day, own))
    assert final[1] == own and lender[1] == -1


@pytest.mark.parametrize(
    ("text", "borrows"),
    [
        ("岚江大学成立调查组", True),
        ("岚江大学回应", True),
        ("訾砚舟其人", True),
        ("岚江大学举行建校七十周年学术报告会", False),
        ("岚江大学成立量子研究院", False),
        ("岚江大学回应食堂涨价", False),
    ],
)
def test_an_institutions_name_links_only_posts_that_tell_of_a_step_in_a_case(text, borrows):
    assert (run((ALLEGATION, 100, 0.98), (text, 101, 0.05))[1][1] == 0) == borrows


def test_context_travels_one_hop():
    final, _ = run((ALLEGATION, 100, 0.98), (FOLLOW_UP, 110, 0.05), (FOLLOW_UP, 120, 0.04))
    assert final[1] > 0.5 and final[2] == 0.04


def test_common_english_words_are_no_link():
    assert (
        run(("What the dean said about that paper", 1, 0.99), ("What the dean said about lunch", 1, 0.1))[0][1] == 0.1
    )


POSTS = st.lists(
    st.tuples(
        st.lists(st.sampled_from(["訾砚舟", "岚江大学", "亓官翀", "论文", "，"]), max_size=3).map("".join),
        st.integers(-1, 45),
        st.sampled_from([0.0, 0.02, 0.2, 0.9, 0.99]),
    ),
    min_size=1,
    max_size=25,
)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(POSTS)
def test_a_score_depends_only_on_the_fortnight_and_not_on_order_or_copies(posts):
    final, lender = run(*posts)
    assert run(*posts[::-1], *posts)[0][len(posts) :].tolist() == final.tolist()
    for row, (_, day, own) in enumerate(posts):
        near = [post for post in posts if abs(post[1] - day) <= WINDOW_DAYS]
        assert run(posts[row], *near)[0][0] == final[row] >= own
        assert (lender[row] >= 0) == (final[row] > own)
        assert lender[row] < 0 or posts[lender[row]] in near


def test_a_viral_event_of_distinct_posts():
    count = 20_000
    texts = [f"{FOLLOW_UP}{chr(0x4E00 + row % 150)}{chr(0x5E00 + row // 150)}" for row in range(count)]
    final, _ = with_context(texts, np.arange(count) % 14, np.linspace(0.05, 0.99, count))
    assert (final > 0.5).all()


def test_empty_and_mismatched_input():
    assert [len(each) for each in with_context([], np.array([]), np.array([]))] == [0, 0]
    with pytest.raises(ValueError, match="each text"):
        with_context(["a"], np.array([1, 2]), np.array([0.5]))
