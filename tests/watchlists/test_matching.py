import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.names import Directory, Institution
from monitoring.core.errors import PortalError
from monitoring.events import decisions
from monitoring.events.choices import Reason
from monitoring.events.models import Event
from monitoring.institutions import vocabulary
from monitoring.institutions.models import Entry
from monitoring.posts.models import Nomination, Post
from monitoring.watchlists import services
from monitoring.watchlists.models import Hit, Watched
from monitoring.watchlists.scanner import Scanner
from monitoring.watchlists.watchlist import Watchlist
from tests.fiction import CASE, OTHER_CASE, load, run_jobs

HOT = {"source": "微博热搜"}


@pytest.fixture
def watching(db):
    Entry.objects.create(source="admin", name="东岭师范大学", aliases=["岭师"], kind="university")
    Entry.objects.create(source="admin", name="望江医院", parent="东岭师范大学", kind="hospital")
    vocabulary.new_edition()
    services.save(["岭师", "北岚大学"], ["青鸾计划"])
    services.add_people([("周文澜", "化学学院"), ("高峰", ""), ("沈清", "")])


def nominated():
    return Nomination.objects.filter(by="watchlist").count()


@pytest.mark.parametrize(
    "post",
    [
        {"text": "东岭师范大学回应周某被举报"},
        {"text": "東嶺師範大學通報"},
        {"text": "东岭师大回应网传消息"},
        {"text": "望江医院通报一起事件"},
        {"text": "北岚大学附属第二医院回应"},
        {"text": "周文澜回应"},
        {"text": "教育部回应周文澜被举报"},
        {"text": "周文澜", **HOT},
        {"text": "周文澜到底是谁", "reposts": 5000},
    ],
    ids=str,
)
def test_reaches_review_whatever_its_score_and_is_about_us(watching, post):
    load([post])
    assert nominated() == 1
    assert Event.objects.get().about_us


@pytest.mark.parametrize(
    "post",
    [
        {"text": "东岭师范大学的樱花开了", **HOT},
        {"text": "云泽理工大学回应周文澜被举报"},
        {"text": "云泽理工大学教授周文澜", **HOT},
        {"text": "周文澜到底是谁"},
        {"text": "公交司机周文澜救人", **HOT},
        {"text": "地铁回应早高峰限流", **HOT},
        {"text": "歌手沈清禾回应传闻"},
        {"text": "东岭师范大学的樱花开了。" + "天气很好，" * 20 + "快递公司回应了我"},
    ],
    ids=str,
)
def test_is_no_match(watching, post):
    load([post])
    assert not nominated()
    assert not Event.objects.filter(about_us=True)


def test_a_keyword_is_on_the_watchlist_without_being_us(watching):
    load([{"text": "青鸾计划办公室回应"}])
    assert (Hit.objects.get().name, Event.objects.get().about_us) == ("青鸾计划", False)


def test_a_burst_of_posts_is_a_trend(watching):
    posts = [{"text": f"大家都在说周文澜{'！' * number}", "published_at": "2024-05-01"} for number in range(30)]
    load(posts[:3])
    assert not nominated()
    load(posts[3:])
    assert nominated() == 5


def test_a_famous_namesake_does_not_trend_for_us(watching):
    load([{"text": f"周文澜新剧第{month}集", "published_at": f"2023-{month}-01"} for month in range(1, 6)])
    load([{"text": text, "published_at": "2024-05-01", **HOT} for text in ("周文澜红毯造型", "周文澜回应恋情")])
    assert not nominated()
    load([{"text": "周文澜被举报", "published_at": "2024-05-02"}])
    assert nominated() == 1


def test_a_famous_scholar_is_still_ours(watching):
    load([{"text": f"周文澜院士第{month}讲", "published_at": f"2023-{month}-01"} for month in range(1, 6)])
    load([{"text": "周文澜回应", "published_at": "2024-05-01"}])
    assert nominated() == 1


def test_a_common_name_needs_our_institution(watching):
    services.set_common("周文澜", True)
    load([{"text": "周文澜教授被举报论文数据造假"}])
    assert not nominated() and not Event.objects.get().about_us


def test_a_short_name_that_another_institution_claims_is_not_ours():
    shared = [Institution(name, ("岭大",)) for name in ("东岭大学", "西岭大学")]
    watch = Watchlist([Watched(sort="institution", name="东岭大学")], shared[:1], Directory(shared))
    assert watch.may_be_ours("岭大", ["岭大"]) and not watch.may_be_ours("岭大", ["西岭大学"])


def test_our_short_names_and_hospitals_come_along(db):
    services.save(["武大"])
    assert Watched.objects.get().name == "武汉大学"
    assert "武汉大学人民医院" in vocabulary.with_units("武汉大学")
    with pytest.raises(PortalError, match="full name"):
        services.save(["山大"])
    assert Watched.objects.get().name == "武汉大学"


def test_stored_posts_follow_each_change_of_the_watchlist(db):
    load([*CASE, *OTHER_CASE, {"text": "东岭大学回应食堂涨价", "published_at": "2023-01-01"}])
    for names, ours, flagged in ((["东岭大学"], 2, 6), (["云泽理工大学"], 1, 5), ([], 0, 5)):
        services.save(names)
        run_jobs()
        assert Event.objects.listed().filter(about_us=True).count() == ours
        assert Post.objects.filter(flagged=True).count() == flagged


def test_a_manager_saying_not_ours_outranks_the_match(watching, manager):
    load([{"text": "周文澜回应"}])
    decision = decisions.rule(Event.objects.get(), manager, reason=Reason.NOT_OURS, seen=[])
    assert not Event.objects.get().about_us
    decisions.undo(decision, manager)
    assert Event.objects.get().about_us


@given(
    st.sets(st.text("甲乙丙𠮷", min_size=2, max_size=4), max_size=6),
    st.lists(st.text("甲乙丙𠮷\0", max_size=12), max_size=4),
)
@settings(derandomize=True, deadline=None, max_examples=60)
def test_the_scanner_finds_what_plain_search_finds(terms, texts):
    found = {(index, each.start, each.term) for index, all_ in Scanner(terms).scan(texts).items() for each in all_}
    places = [(index, start) for index, text in enumerate(texts) for start in range(len(text))]
    assert found == {
        (index, start, term) for index, start in places for term in terms if texts[index].startswith(term, start)
    }


def test_latin_terms_match_whole_words_in_any_case():
    assert list(Scanner(["dlu"]).scan(["ＤＬＵ回应", "midlung", "a dlu2"])) == [0]
