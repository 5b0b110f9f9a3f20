from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.names import (
    Directory,
    Entity,
    Institution,
    find_names,
    institutions,
    is_masked,
    persons,
    shipped_institutions,
)
from mlcore.names.baseline import HmmTagger

SHIPPED = Directory(shipped_institutions())


def people(text):
    return persons(find_names([text], SHIPPED)[0])


def bodies(text, directory=SHIPPED):
    return [(e.text, e.name) for e in institutions(text, find_names([text], directory)[0], directory)]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("东岭大学教授周明远被林晓舟举报论文造假", ["周明远", "林晓舟"]),
        ("東嶺大學教授周明遠被舉報論文造假", ["周明遠"]),
        ("撤销王某某的学位，对邹某岚、欧阳某和李**给予警告", ["王某某", "邹某岚", "欧阳某", "李**"]),
        ("周明远院士回应质疑，周明远称数据可靠", ["周明远"]),
        ("张教授的论文被撤稿", []),
        ("江苏某高校教师于某日向某期刊投稿", []),
        ("Nature Medicine 撤回了 Alice J. Thornquist 等人的论文", ["Alice J. Thornquist"]),
        ("物理学家埃德蒙·索恩奎斯特被指篡改数据", ["埃德蒙·索恩奎斯特"]),
        ("Journal retracts paper by Professor Thornquist", ["Thornquist"]),
        ("阿尔茨海默病研究有了新进展", []),
    ],
)
def test_persons(text, names):
    assert people(text) == names


def test_masked_names():
    assert all(map(is_masked, ["王某", "王某某", "邹某岚", "李**", "张×", "刘XX", "小张", "王老师", "欧阳"]))
    assert not any(map(is_masked, ["周明远", "林舟", "Alex Thornquist", "Xu Xiaozhou"]))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "武大、华中农大和北航今天开学",
            [("武大", "武汉大学"), ("华中农大", "华中农业大学"), ("北航", "北京航空航天大学")],
        ),
        ("清华北大公布招生计划", [("清华", "清华大学"), ("北大", "北京大学")]),
        ("武漢大學櫻花開了", [("武漢大學", "武汉大学")]),
        ("北京大学化学与分子工程学院举办讲座", [("北京大学", "北京大学")]),
        ("东岭大学材料学院教授被举报", [("东岭大学", None)]),
        ("西川科技学院通报一起论文抄袭", [("西川科技学院", None)]),
        ("美国哈佛大学举行毕业典礼", [("哈佛大学", "哈佛大学")]),
        ("美国东北大学举行毕业典礼", [("美国东北大学", None)]),
        ("韩国教育部公布校历", [("韩国教育部", None)]),
        ("湖南省卫健委发布健康提示", [("湖南省卫健委", None)]),
        ("中科院物理所举办开放日", [("中科院物理所", "中国科学院物理研究所")]),
        ("Stanford University opens a library", [("Stanford University", "斯坦福大学")]),
        ("湖北大学今天开学", [("湖北大学", "湖北大学")]),
        ("东北大雪造成重大损失", []),
        ("天大的好消息，作业不用上交了，不再压力山大", []),
        ("湖北大学生就业形势向好", []),
        ("武大郎卖烧饼", []),
        ("人大代表建议延长假期", []),
        ("据澎湃新闻和新华社报道，《自然》杂志撤回了某高校的论文，知乎上议论纷纷", []),
        ("校学术委员会已成立调查组", []),
    ],
)
def test_institutions(text, expected):
    assert bodies(text) == expected


@pytest.mark.parametrize(
    ("text", "short", "name"),
    [
        ("南大教授开设新课", "南大", None),
        ("南昌大学今天开学，南大校长致辞", "南大", "南昌大学"),
        ("南大教授在南京开设新课", "南大", "南京大学"),
        ("南大教授访问南京农业大学", "南大", None),
        ("南京大学和南昌大学都自称南大，南大校友为此争论", "南大", None),
        ("山大学生在太原参加比赛", "山大", "山西大学"),
        ("山大学生参加比赛", "山大", None),
        ("人大教授开设新课", "人大", "中国人民大学"),
    ],
)
def test_a_shared_short_name_is_settled_by_context_or_left_open(text, short, name):
    assert dict(bodies(text))[short] == name


def test_a_hospital_keeps_its_name_and_has_a_parent():
    directory = Directory([Institution("东岭大学", ("岭大",))])
    text = "东岭大学附属第三医院心内科医生的论文被撤稿"
    [hospital] = institutions(text, find_names([text], directory)[0], directory)
    assert (hospital.text, hospital.name, hospital.parent) == ("东岭大学附属第三医院", None, "东岭大学")


@pytest.mark.parametrize("text", ["人大附中学生获奖", "清华附中举办运动会"])
def test_a_secondary_school_is_not_its_university(text):
    assert [name for _, name in bodies(text) if name] == []


def test_a_name_added_to_the_directory_is_found():
    directory = Directory([Institution("青禾种业研究中心", ("青禾中心", "青禾"))])
    assert bodies("青禾回应论文质疑", directory) == [("青禾", "青禾种业研究中心")]


PIECES = [
    "武大",
    "南大",
    "北京大学",
    "附属",
    "医院",
    "学院",
    "教授",
    "周明远",
    "王某",
    "韩国",
    "教育部",
    "Alice ",
    "MIT",
    "《",
    "》",
]


@settings(derandomize=True, deadline=None, max_examples=80)
@given(
    st.lists(
        st.lists(st.sampled_from([*PIECES, "\0", "\n", "😀", "\ud800", "İ"]) | st.text(max_size=3)).map("".join),
        max_size=4,
    )
)
def test_any_text_gives_ordered_spans_that_do_not_depend_on_the_batch(texts):
    for text, entities in zip(texts, find_names(texts, SHIPPED), strict=True):
        assert [entities] == find_names([text], SHIPPED)
        assert all(first.end <= second.start for first, second in pairwise(entities))
        assert all(e.text and e.text == text[e.start : e.end] for e in entities + institutions(text, entities, SHIPPED))


def test_a_very_long_post():
    text = "东岭大学教授周明远被举报论文造假。" * 3000
    [entities] = find_names([text], SHIPPED)
    assert len(entities) == 6000
    assert persons(entities) == ["周明远"]


def test_the_baseline_knows_full_names_only():
    [entities] = HmmTagger([Institution("东岭大学", ("岭大",))]).find_names(["我在东岭大学读书，岭大很美"])
    assert [entity for entity in entities if entity.name] == [Entity(2, 6, "ORG", "东岭大学", "东岭大学")]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("网传蒯承安涉嫌学术不端", "蒯承安"),
        ("网传逄望舒涉嫌学术不端", "逄望舒"),
        ("东岭大学教授时明川被举报学术不端", "时明川"),
        ("岚溪文理学院亓若水因论文抄袭被通报", "亓若水"),
        ("东岭大学闻一舟团队论文被质疑", "闻一舟"),
        ("经查何启明论文存在数据造假", "何启明"),
        ("东岭大学教师郜某被指抄袭", "郜某"),
    ],
)
def test_a_rare_surname_is_found_where_a_report_puts_a_name(text, name):
    assert people(text) == [name]


@pytest.mark.parametrize(
    "text",
    [
        "东岭大学高水平团队发表论文",
        "东岭大学王牌课题组被曝造假",
        "经查相关论文存在造假",
        "我已正式要求 CVPR 撤回论文，Science 和 Nature 尚未回应",
        "论文TableFormer抄袭了TableMaster",
    ],
)
def test_a_team_journal_or_product_is_no_person(text):
    assert people(text) == []


def test_a_first_hospital_is_an_institution_and_a_field_is_none():
    assert bodies("东岭大学附属第一医院医生被曝买论文") == [("东岭大学附属第一医院", None)]
    assert bodies("人工智能研究团队被指抄袭，人工智能论文被撤") == []
