import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore import store
from mlcore.screening import load_screener, load_starter

CASES = [
    "岚江大学一教授被实名举报论文数据造假，校方已成立调查组",
    "硕士学位论文被指大段抄袭 学校回应",
    "期刊撤回某医院医生的三篇论文，原因是图片重复使用",
    "Journal retracts five papers after university finds professor faked data",
]
OTHERS = [
    "歌手新歌被指抄袭 工作室回应",
    "上市公司财务造假被证监会立案调查",
    "毕业论文写不出来怎么办？",
    "岚江大学教授被举报性骚扰，校方已成立调查组",
    "研究发现每天散步有助于睡眠",
    "Show HN: A faster way to read research papers",
    "",
]
SCATTERED = [
    "学院的王教授今年带了三名研究生，他们的论文都顺利通过了答辩。",
    *["周末天气很好，我们沿着河边走了很久，看见许多人在放风筝。"] * 4,
    "路边小店卖的名牌球鞋被顾客举报造假，市场监管部门已经介入调查。",
    *["晚饭吃的是番茄炒蛋和清蒸鱼，饭后一家人坐在阳台上聊天。"] * 4,
    "电视里说，那位歌手的新歌被指抄袭。",
    *["第二天一早下起了小雨，只好在家里整理旧照片和书架。"] * 4,
]
ARTICLE = "".join(SCATTERED * 13)


@pytest.fixture(scope="module")
def starter():
    return load_screener()


def test_cases_are_flagged_and_near_misses_are_not(starter):
    assert [text for text in CASES + OTHERS if starter.score([text])[0] >= starter.threshold] == CASES


def test_traditional_and_full_width_forms_score_alike(starter):
    first, second = starter.score(["教授SCI论文被举报数据造假", "教授ＳＣＩ論文被舉報數據造假"])
    assert first == second


def test_scattered_words_do_not_flag_an_article_but_one_paragraph_does(starter):
    planted = f"{ARTICLE[:2500]}\n{CASES[0]}。\n{ARTICLE[2500:]}"
    plain, with_case = starter.score([ARTICLE, planted])
    assert len(ARTICLE) > 5000 and plain < starter.threshold <= with_case
    assert all(2500 < start < end <= 2502 + len(CASES[0]) for start, end in starter.explain(planted))


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.lists(st.sampled_from(CASES + OTHERS + SCATTERED) | st.text(max_size=5)).map("".join), max_size=8))
def test_a_score_does_not_depend_on_the_batch(starter, texts):
    scores = starter.score(texts)
    assert scores.tolist() == [starter.score([text])[0] for text in texts]
    assert ((scores >= 0) & (scores <= 1)).all()
    for text in texts:
        edges = [0, *np.ravel(starter.explain(text)), len(text)]
        assert edges == sorted(edges)


def test_scores_are_the_same_across_blocks(starter):
    assert starter.score((CASES + OTHERS) * 800).tolist() == starter.score(CASES + OTHERS).tolist() * 800


@pytest.mark.parametrize(
    ("text", "word"), [("😀 快看：教授的論文造假被舉報了", "造假"), ("Professor PLAGIARIZED her thesis", "PLAGIARIZED")]
)
def test_the_explanation_points_into_the_original_text(starter, text, word):
    words = [text[start:end] for start, end in starter.explain(text)]
    assert any(word in each for each in words)
    assert not any("😀" in each or "快看" in each for each in words)


def test_scoring_imports_no_learning_library():
    code = (
        "import sys; from mlcore.screening import load_screener, context; m = load_screener(); t = ['thesis fraud'] * 2;"
        "context.with_context(t, [1, 2], m.score(t)); m.explain(t[0]);"
        "assert not {'scipy', 'sklearn', 'torch'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(store.__file__).parents[1])


def test_a_file_of_another_sort_gets_a_clear_error(tmp_path):
    store.save(tmp_path / "other.npz", {}, {})
    for load in (load_screener, load_starter):
        with pytest.raises(store.ModelFileError, match=r"other\.npz"):
            load(tmp_path / "other.npz")
