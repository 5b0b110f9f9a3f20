import pytest
from python_calamine import CalamineWorkbook

from mlcore.names import (
    Directory,
    Institution,
    RegisterError,
    from_ministry_rows,
    from_ror_records,
    shipped_institutions,
)
from mlcore.text import fold
from tests.shared_data import SHARED, needs_shared

SHIPPED = Directory(shipped_institutions())


def listed(text, directory=SHIPPED):
    return [text[start:end] for start, end in directory.occurrences(text, fold(text))]


def test_the_shipped_list_is_consistent():
    entries = shipped_institutions()
    assert len(SHIPPED) == len(entries) > 700
    assert [entry for entry in entries if entry.parent and not SHIPPED.get(entry.parent)] == []
    assert [(e.name, alias) for e in entries for alias in e.aliases if e.name not in SHIPPED.meanings(alias)] == []


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("武大", "武汉大学"),
        ("华中农大", "华中农业大学"),
        ("北航", "北京航空航天大学"),
        ("復旦大學", "复旦大学"),
        ("第二军医大学", "海军军医大学"),
        ("PEKING UNIVERSITY", "北京大学"),
        ("中国地质大学(武汉)", "中国地质大学（武汉）"),
        ("中科院物理所", "中国科学院物理研究所"),
        ("复旦中山医院", "复旦大学附属中山医院"),
        ("郑州大学附属第一医院", "郑州大学第一附属医院"),
        ("南大", None),
        ("东岭大学", None),
        ("", None),
    ],
)
def test_resolve(written, name):
    assert SHIPPED.resolve(written) == name


@pytest.mark.parametrize(
    ("written", "parent"),
    [
        ("华西医院", "四川大学"),
        ("武汉大学附属东岭医院", "武汉大学"),
        ("浙大东岭医院", "浙江大学"),
        ("中国科学院东岭生态研究所", "中国科学院"),
        ("南开医院", None),
        ("东岭市人民医院", None),
        ("武汉大学", None),
    ],
)
def test_parent(written, parent):
    assert SHIPPED.parent_of(written) == parent


def test_an_official_name_outranks_an_alias_and_the_first_entry_counts():
    directory = Directory(
        [
            Institution("东岭大学", ("岭大",)),
            Institution("西川大学", ("东岭大学", "", "西")),
            Institution("东岭大学", ("东岭",)),
        ]
    )
    assert [directory.resolve(name) for name in ("东岭大学", "岭大", "东岭", "西")] == [
        "东岭大学",
        "东岭大学",
        None,
        None,
    ]


def test_latin_names_are_whole_capitalised_words():
    assert listed("SUBMIT it mit Yaleish, or Mit") == []
    assert listed("MIT和Duke University的课程") == ["MIT", "Duke University"]


def test_a_directory_the_size_of_ror():
    directory = Directory(Institution(f"University of Place {i}", (f"第{i}研究院",)) for i in range(120_000))
    assert listed("At University of Place 11999, 或第7研究院", directory) == ["University of Place 11999", "第7研究院"]


def test_ministry_rows():
    rows = [
        ["附件1：", "", ""],
        ["序号", "学校名称", "所在地"],
        ["东岭省（2所）", "", ""],
        [1.0, " 东岭师范大学", "东岭市"],
        ["西川省（1所）"] * 3,
        [],
        [2.0, "西川学院", None],
    ]
    schools = from_ministry_rows(rows)
    assert [(school.name, school.city) for school in schools] == [("东岭师范大学", "东岭"), ("西川学院", "")]
    assert Directory(schools).resolve("东岭师大") == "东岭师范大学"


@pytest.mark.parametrize(
    ("rows", "code"), [([], "no_header"), ([["a"]], "no_header"), ([["学校名称"]], "no_institutions")]
)
def test_another_workbook_is_refused(rows, code):
    with pytest.raises(RegisterError) as caught:
        from_ministry_rows(rows)
    assert caught.value.code == code


@needs_shared
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_the_published_workbook():
    workbook = CalamineWorkbook.from_path(SHARED / "data/institutions/moe_2025.xls")
    assert len(Directory(from_ministry_rows(workbook.get_sheet_by_index(0).to_python()))) == 2919


ROR_1 = [
    {"id": "h", "name": "Dongling Hospital", "types": ["Healthcare"], "relationships": [{"type": "Parent", "id": "u"}]},
    {
        "id": "u",
        "name": "Dongling University",
        "labels": [{"label": "东岭大学", "iso639": "zh"}],
        "aliases": ["Dongling College"],
        "acronyms": ["DU"],
        "types": ["Education"],
    },
    {"id": "w", "name": "Mistake", "status": "withdrawn"},
]
ROR_2 = [
    {
        "id": "h",
        "names": [{"value": "Dongling Hospital", "types": ["ror_display", "label"], "lang": None}],
        "types": ["funder", "healthcare"],
        "relationships": [{"type": "parent", "id": "u"}],
    },
    {
        "id": "u",
        "names": [
            {"value": "DU", "types": ["acronym"], "lang": None},
            {"value": "Dongling College", "types": ["alias"], "lang": "en"},
            {"value": "Dongling University", "types": ["ror_display", "label"], "lang": "en"},
            {"value": "东岭大学", "types": ["label"], "lang": "zh"},
        ],
        "types": ["education"],
    },
]


@pytest.mark.parametrize("records", [ROR_1, ROR_2])
def test_ror_records(records):
    assert from_ror_records(iter(records)) == [
        Institution("Dongling Hospital", (), "东岭大学", kind="hospital"),
        Institution("东岭大学", ("Dongling University", "Dongling College"), None, kind="university"),
    ]


def test_ror_namesakes_share_an_entry_without_a_guessed_parent():
    twin = {"id": "t", "name": "Dongling Hospital", "aliases": ["Old Infirmary"]}
    assert from_ror_records([*ROR_1, twin])[0] == Institution("Dongling Hospital", ("Old Infirmary",))


@pytest.mark.parametrize("record", ["text", {"id": "x"}, {"id": "x", "names": []}, {"id": "x", "name": 3}])
def test_a_bad_ror_record_is_named(record):
    with pytest.raises(RegisterError) as caught:
        from_ror_records([ROR_1[0], record])
    assert (caught.value.code, caught.value.position) == ("bad_record", 2)
