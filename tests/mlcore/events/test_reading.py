import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.events import KINDS, STAGES, Reading
from mlcore.events.reading import read_posts
from mlcore.words import Segmenter
from tests.mlcore.events.marked import DIRECTORY, read, roles


@pytest.mark.parametrize(
    ("post", "kind"),
    [
        ("副教授新书被指大段抄袭", "plagiarism"),
        ("副教授新書被指大段抄襲", "plagiarism"),
        ("课题组被曝篡改实验数据", "fabrication"),
        ("医生找枪手代写论文", "paper_trade"),
        ("特聘教授被曝学历造假", "fraudulent_gain"),
        ("临床研究未经伦理审查", "ethics"),
        ("院长被指在学生论文上强行挂名", "authorship"),
        ("讲师一稿多投被期刊通报", "duplicate_publication"),
        ("教授被举报学术不端", "unspecified"),
        ("Professor accused of plagiarism in doctoral thesis", "plagiarism"),
    ],
)
def test_kind(post, kind):
    assert read(post)[1].kind == kind


@pytest.mark.parametrize(
    ("post", "stage"),
    [
        ("网友举报{O|东岭大学}教授论文抄袭", "allegation"),
        ("{A|郜建勋}回应：论文不存在造假", "response"),
        ("{A|郜建勋}称经调查自己不构成学术不端", "response"),
        ("{A|郜建勋}表示，经学校调查，论文不存在造假", "response"),
        ("涉事教授否认抄袭，称举报不属实", "response"),
        ("{O|东岭大学}教授{A|郜建勋}发表声明，经自查未发现数据造假", "response"),
        ("{O|东岭大学}已成立调查组，一经查实将撤销学位", "inquiry"),
        ("{O|东岭大学}通报：抄袭属实，撤销其博士学位", "finding"),
        ("如何看待{A|郜建勋}因论文造假被解聘？", "finding"),
        ("{O|东岭大学}通报：未发现{A|郜建勋}存在学术不端", "cleared"),
        ("经学术委员会调查，{A|郜建勋}的论文不构成抄袭", "cleared"),
    ],
)
def test_stage(post, stage):
    assert read(post)[1].stage == stage


@pytest.mark.parametrize(
    "post",
    [
        "网传{A|郜建勋}因论文造假被解聘",
        "{A|郜建勋}因抄袭被撤销学位了吗？",
        "{A|郜建勋}论文造假被开除，是真的吗？",
        "网友呼吁撤销{A|郜建勋}的博士学位",
        "{A|郜建勋}论文涉嫌抄袭，会不会被撤销学位",
        "听说学校调查后认定{A|郜建勋}不构成抄袭",
        "我觉得{A|郜建勋}没有造假",
        "{W|祁晓萌}举报院长论文造假后被解聘",
    ],
)
def test_a_question_rumour_or_opinion_is_no_ruling(post):
    assert read(post)[1].stage not in ("finding", "cleared")


@pytest.mark.parametrize(
    "post",
    [
        "{W|祁晓萌}实名举报导师{A|郜建勋}论文造假",
        "{A|郜建勋}被学生{W|祁晓萌}举报论文造假",
        "教授{A|郜建勋}涉嫌篡改数据，举报人{W|祁晓萌}被学校处分",
        "{W|祁晓萌}因举报{A|郜建勋}学术不端被开除",
        "针对{W|祁晓萌}的举报，{A|郜建勋}否认造假",
    ],
)
def test_the_whistle_blower_is_told_from_the_accused(post):
    assert roles(post) == {"祁晓萌": "accuser", "郜建勋": "accused"}


@pytest.mark.parametrize(
    "post",
    [
        "{M|祁晓萌}的论文被{A|郜建勋}抄袭",
        "{A|郜建勋}涉嫌抄袭{M|祁晓萌}的硕士论文",
        "教授论文被指造假，教育学者{M|祁晓萌}认为应尽快调查",
        "院长被曝抄袭 记者 {R|祁晓萌}",
        "{M|祁晓萌}任论文造假调查组组长",
        "{M|祁晓萌}谈论文造假",
        "院长论文被撤，让人想起{M|祁晓萌}论文造假被解聘的旧事",
    ],
)
def test_a_victim_or_bystander_is_not_accused(post):
    assert roles(post)["祁晓萌"] != "accused"


def test_an_issuer_is_only_mentioned():
    found = read("{O|教育部}通报{O|岭大}教授论文造假")[1].institutions
    assert [(org.label, org.role) for org in found] == [("教育部", "mentioned"), ("东岭大学", "concerned")]


def cases(post):
    return [([p.name for p in i.persons], [o.text for o in i.institutions], i.kind) for i in read(post)[1].items]


@pytest.mark.parametrize("marks", [("一、", "二、"), ("\n1. ", "\n2. "), ("（一）", "（二）"), ("①", "②"), ("", "")])
def test_a_batch_notice_is_split(marks):
    post = (
        "{O|省卫健委}通报两起科研失信案件。"
        + marks[0]
        + "{O|澄江医科大学}{A|柯文韬}的论文存在买卖、代写行为。给予记过处分。"
        + marks[1]
        + "{O|海岳大学}{A|鄢立群}的论文存在伪造数据问题。撤销其职称。"
    )
    assert cases(post)[1:] == [(["柯文韬"], ["澄江医科大学"], "paper_trade"), (["鄢立群"], ["海岳大学"], "fabrication")]
    assert cases(post)[0][:2] == ([], ["省卫健委"])


@pytest.mark.parametrize(
    "post",
    [
        "今日早报\n1、{M|乔慕白}当选{O|海岳大学}校长\n2、{O|东岭大学}教授{A|郜建勋}论文被指抄袭\n3、歌手{M|林小满}新歌被指抄袭",
        "{M|乔慕白}当选{O|海岳大学}校长；{O|东岭大学}教授{A|郜建勋}论文被指抄袭；歌手{M|林小满}新歌被指抄袭 | 学界日报",
        "{M|乔慕白}当选{O|海岳大学}校长；{O|东岭大学}教授{A|郜建勋}论文被指抄袭；歌手{M|林小满}发布新歌",
    ],
)
def test_other_news_in_a_digest_makes_no_item(post):
    assert cases(post) == [(["郜建勋"], ["东岭大学"], "plagiarism")]
    assert roles(post) == {"乔慕白": "mentioned", "郜建勋": "accused", "林小满": "mentioned"}


def test_the_sections_of_one_notice_stay_together():
    post = "{O|东岭大学}情况通报\n一、基本情况\n网友反映{A|郜建勋}论文抄袭。\n二、调查情况\n经查，论文抄袭{O|海岳大学}{M|祁晓萌}的学位论文。\n三、处理决定\n撤销其学位。"
    text, reading = read(post)
    assert [(item.start, item.end, item.stage) for item in reading.items] == [(0, len(text), "finding")]


@pytest.fixture(scope="module")
def segmenter():
    return Segmenter()


def test_a_post_is_read_the_same_in_any_batch_and_survives_json(segmenter):
    post = "岭大附一院医生王某某被指论文数据造假，王某某否认"
    [alone] = read_posts([post], DIRECTORY, segmenter)
    assert read_posts(["别的论文", post, post], DIRECTORY, segmenter)[1:] == [alone, alone]
    assert Reading.from_json(json.loads(json.dumps(alone.to_json()))) == alone
    assert [person.name for person in alone.persons] == ["王某某"]
    assert [(org.name, org.parent) for org in alone.institutions] == [("东岭大学附属第一医院", "东岭大学")]
    assert alone.keywords == alone.items[0].keywords != []


PIECES = [
    "一、",
    "2. ",
    "①",
    "【",
    "】",
    "；",
    "。",
    "\n",
    " ",
    "○",
    "早报",
    "论文抄袭",
    "王某",
    "李明华",
    "东岭大学",
    "举报",
    "😀",
    "\0",
]


@settings(derandomize=True, deadline=None, max_examples=80)
@given(text=st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_items_lie_apart_and_hold_their_own_names(segmenter, text):
    [reading] = read_posts([text], DIRECTORY, segmenter)
    bounds = [edge for item in reading.items for edge in (item.start, item.end)]
    assert bounds and bounds == sorted(bounds) and bounds[-1] <= len(text)
    for item in reading.items:
        assert item.kind in KINDS and item.stage in STAGES
        assert all(person.name in text[item.start : item.end] for person in item.persons)


@pytest.mark.parametrize("tail", ["！" * 22, "！" * 300, "！？" * 40, "。" * 50, "撤" * 2 + "～" * 60, "哈" * 80])
def test_a_row_of_marks_changes_no_stage_or_kind(tail):
    reading = read("{O|东岭大学}教授{A|郜建勋}被指论文抄袭" + tail)[1]
    assert (reading.stage, reading.kind) == ("allegation", "plagiarism")


@pytest.mark.parametrize(
    ("post", "stage"),
    [
        ("{A|郜建勋}不构成学术不端", "cleared"),
        ("{O|东岭大学}查清了，{A|郜建勋}的论文不存在造假", "cleared"),
        ("{O|教育部}通报{A|郜建勋}、{A|鄢立群}调查结果：未发现有造假", "cleared"),
        ("网传博士论文作假 调查称不实", "cleared"),
        ("学术委员会驳回对院长论文的举报", "cleared"),
        ("我认为{A|郜建勋}不构成学术不端", "allegation"),
        ("{A|郜建勋}：我的论文不构成学术不端", "response"),
        ("读者反映{A|郜建勋}两篇论文涉嫌重复发表。作者与学校均未回应。", "allegation"),
    ],
)
def test_who_says_so_decides_a_clearance(post, stage):
    assert read(post)[1].stage == stage


def test_good_news_has_no_kind():
    assert read("{O|澄江医科大学}团队发现新的肝纤维化标志物，论文今日发表。")[1].kind == "unspecified"


def test_a_newsletter_with_emoji_is_split():
    post = (
        "{M|乔慕白}当选{O|海岳大学}新任校长 / 深海探测器完成首次海试\n🚀深海探测器完成首次海试"
        "📚{O|东岭大学}教授{A|郜建勋}论文被指抄袭🏫{M|乔慕白}当选{O|海岳大学}新任校长"
    )
    assert cases(post) == [(["郜建勋"], ["东岭大学"], "plagiarism")]


def test_keywords_hold_no_fragments(segmenter):
    [reading] = read_posts(
        ["东岭大学副教授闵秋棠博士论文被曝大面积抄袭，直博生涉抄袭，处罚算重吗"], DIRECTORY, segmenter
    )
    assert "抄袭" in reading.keywords
    assert {"曝大", "秋棠", "闵秋", "生涉", "重吗", "东岭"}.isdisjoint(reading.keywords)


def test_a_ruling_in_the_headline_outranks_the_replies_in_the_body():
    post = "超导论文被期刊正式撤稿\n期刊发布声明。作者回应称不同意，并表示将公开答复，此前他已多次发声否认。"
    assert read(post)[1].stage == "finding"
