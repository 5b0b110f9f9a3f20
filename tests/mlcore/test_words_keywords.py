import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.text import fold
from mlcore.words import Segmenter, keywords
from mlcore.words.extractor import DAMPING, text_rank

PIECES = [
    "研究",
    "生",
    "论文",
    "論文",
    "学术",
    "不端",
    "被指",
    "王",
    "某",
    "大学",
    "东岭",
    "data",
    "的",
    "。",
    " ",
    "@",
    "3",
    "\0",
]


def of(text, top=8, user_words=()):
    return keywords([text], Segmenter(user_words), top)[0]


def test_fragments_are_joined_and_the_frame_is_dropped():
    found = of("如何看待东岭大学11名研究生实名举报导师王明远学术不端？校方成立调查组")
    assert set(found) == {"东岭大学", "研究生", "实名举报", "导师", "王明远", "学术不端", "校方", "调查组"}


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("張某某的論文被撤稿", "張某某"),
        ("岐山理工大学回应质疑", "岐山理工大学"),
        ("土壤修复研究被曝调包样品", "调包"),
        ("The journal retracted a CRISPR paper", "CRISPR"),
    ],
)
def test_names_and_charges_come_out_as_written(text, wanted):
    assert wanted in of(text)


def test_links_handles_faces_numbers_and_stop_words_are_left_out():
    text = (
        "@东岭观察员 如何看待论文造假？[允悲] 2023年3月 第12期 https://example.org/news/retraction mail@example.org the"
    )
    assert of(text) == ["论文造假"]


def test_a_word_is_given_once_as_first_written():
    assert sorted(of("論文，论文，SCI，sci")) == ["SCI", "論文"]


def test_user_words_are_keywords_and_are_not_joined_to_others():
    assert set(of("岭大研究生", user_words=["岭大", "研究"])) == {"岭大", "研究"}


def test_the_union_takes_the_best_of_each_ranking():
    """TF-IDF prefers the rare word, which stands alone. TextRank prefers the common one that links the others."""
    assert of("剽窃。学校老师。学校医院。学校图书。剽窃。", top=2) == ["剽窃", "学校"]


@pytest.mark.parametrize("text", ["", " ", "的", "。。。", "123"])
def test_nothing_to_find(text):
    assert of(text) == []


def test_a_text_of_200_000_characters():
    assert set(of("研究生实名举报导师。" * 20_000)) == {"研究生", "实名举报", "导师"}


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=14).map("".join), max_size=4), st.integers(0, 5))
def test_keywords_are_distinct_parts_of_their_text_whatever_the_batch(batch, top):
    for text, found in zip(batch, keywords(batch, Segmenter(), top), strict=True):
        assert found == of(text, top) == of(text, 100)[:top]
        assert len(set(map(fold, found))) == len(found)
        assert all(word in text and word == word.strip() for word in found)


@pytest.mark.parametrize("seed", range(3))
def test_text_rank_is_pagerank(seed):
    graph = nx.connected_watts_strogatz_graph(15, 4, 0.5, seed=seed)
    expected = nx.pagerank(graph, DAMPING, tol=1e-10)
    assert text_rank(*np.array(graph.edges).T, 15) / 15 == pytest.approx([expected[n] for n in range(15)], abs=1e-4)
