from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.events import Item, Mention, Person
from mlcore.events.card import summarise
from mlcore.events.titles import MAX_TITLE, headline
from tests.mlcore.events.marked import START, mention

CASE = [
    mention("{O|东岭大学}通报：{A|郜某某}论文数据造假属实，予以解聘", 40),
    mention("震惊！{O|岭大}这个叫兽{A|郜建勋}太无耻了，论文全是假数据", 0),
    mention("{W|祁晓萌}实名举报{O|东岭大学}教授{A|郜建勋}论文数据造假", 0),
    mention("如何看待{O|东岭大学}教授被指论文数据造假？\n有学生发帖，多张图片重复。", 1),
    mention("{A|郜建勋}回应：论文不存在造假", 2),
    mention("{O|东岭大学}成立调查组", 3),
]


def plain(day=0, **item):
    return Mention("论文被质疑", START + day, Item(0, 5, **item))


def test_the_card_of_a_case():
    card = summarise(CASE)
    assert (card.title, card.title_mention) == ("东岭大学教授被指论文数据造假", 3)
    assert (card.kind, card.stage) == ("fabrication", "finding")
    assert [(step.stage, step.day - START) for step in card.timeline] == [
        ("allegation", 0),
        ("response", 2),
        ("inquiry", 3),
        ("finding", 40),
    ]
    assert {p.name: p.role for p in card.persons} == {"郜建勋": "accused", "郜某某": "accused", "祁晓萌": "accuser"}
    assert [(org.name, org.role, org.count, org.linked) for org in card.institutions] == [
        ("东岭大学", "concerned", 5, True)
    ]
    assert list(card.facts) == ["when", "where", "who", "what", "why", "how"]
    assert [card.facts[key].text for key in ("when", "where", "who")] == ["2025-03-01", "东岭大学", "郜建勋"]
    for key in ("who", "what", "why", "how"):
        assert card.facts[key].text in CASE[card.facts[key].mention].text


@pytest.mark.parametrize(("accusing", "role"), [(1, "accuser"), (4, "accuser"), (5, "accused")])
def test_an_accuser_is_accused_only_when_clearly_outweighed(accusing, role):
    mentions = [plain(persons=[Person("祁晓萌", each)]) for each in ["accused"] * accusing + ["accuser"]]
    assert summarise(mentions).persons[0].role == role


def test_one_stray_post_neither_accuses_nor_rules_in_a_flood():
    flood = [plain(persons=[Person("乔慕白")])] * 500 + [plain(stage="finding", persons=[Person("乔慕白", "accused")])]
    card = summarise(flood)
    assert (card.stage, card.persons[0].role) == ("allegation", "mentioned")


@pytest.mark.parametrize(("first", "second"), [("finding", "cleared"), ("cleared", "finding")])
def test_the_later_ruling_stands(first, second):
    assert summarise([plain(0, stage=first), plain(9, stage=second), plain(12)]).stage == second


def test_an_undated_event_has_no_when():
    assert "when" not in summarise([replace(each, day=-1) for each in CASE]).facts


@pytest.mark.parametrize(
    ("post", "title"),
    [
        ("东岭大学教授论文被指抄袭，校方已启动调查，哪些信息值得关注？", "东岭大学教授论文被指抄袭，校方已启动调查"),
        ("网传东岭大学教授论文抄袭，是真的吗？", "网传东岭大学教授论文抄袭，是真的吗？"),
        ("东岭大学教授抄袭了吗？", "东岭大学教授抄袭了吗？"),
        ("#东岭大学回应论文抄袭# 真没想到 http://t.example/x", "东岭大学回应论文抄袭"),
        ("二、海岳大学讲师论文存在代写。", "海岳大学讲师论文存在代写"),
    ],
)
def test_headline(post, title):
    assert headline(post) == title


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.text("论文抄袭，？#【\n a如何看待", max_size=90), min_size=1, max_size=4))
def test_any_mentions_give_a_card(texts):
    card = summarise([Mention(text, -1, Item(0, len(text))) for text in texts])
    assert len(card.title) <= MAX_TITLE
    assert all(0 <= fact.mention < len(texts) for fact in card.facts.values())


@pytest.mark.parametrize(
    "stray",
    [
        mention("{O|东岭大学}回应图书馆占座争议", -3),
        mention("{O|东岭大学}举行建校七十周年学术报告会", -3),
        mention("{A|郜建勋}当选学会理事长", -3),
        mention("{O|东岭大学}通报：教授{A|郜建勋}性骚扰属实，予以开除", 5),
        mention("{O|省科学基金会}通报一批科研不端案件处理结果", -60),
    ],
)
def test_a_stray_sets_no_date_stage_or_step(stray):
    alone, card = summarise(CASE[1:]), summarise([*CASE[1:], stray])
    assert (card.facts, card.stage, card.timeline) == (alone.facts, "inquiry", alone.timeline)


def test_a_retraction_may_open_its_own_case():
    card = summarise([mention("{A|郜建勋}的论文被期刊撤稿", -60), *CASE[1:]])
    assert card.timeline[0].stage == "finding"


def test_why_and_how_say_something_of_their_own_or_nothing():
    posts = ["{O|东岭大学}副教授{A|闵秋棠}博士论文被指抄袭", "{O|东岭大学}文学院{A|闵秋棠}的博士论文被曝抄袭"]
    assert list(summarise([mention(post) for post in posts]).facts) == ["when", "where", "who", "what"]
    posts.append("有读者发帖称{A|闵秋棠}论文有问题，第三章有三十五段与他人基本相同")
    facts = summarise([mention(post) for post in posts]).facts
    assert (facts["why"].text, facts["how"].text) == ("第三章有三十五段与他人基本相同", "有读者发帖称闵秋棠论文有问题")


def test_a_name_cut_short_in_one_post_is_the_full_one():
    card = summarise([mention("教师{A|蒯立恒}被指篡改数据"), mention("蒯{A|立恒}因论文造假被通报")])
    assert [(person.name, person.count) for person in card.persons] == [("蒯立恒", 2)]
    other = summarise([mention("教师{A|蒯立恒}被指篡改数据"), mention("{M|蒯立}谈论文造假")])
    assert len(other.persons) == 2
