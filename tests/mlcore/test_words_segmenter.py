import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.words import word_f1
from mlcore.words import Segmenter, dictionary, train
from mlcore.words.lexicon import Lexicon, keys_of
from mlcore.words.lists import word_list
from mlcore.words.model import load_model
from tests.shared_data import SHARED, needs_shared

PIECES = [*"研究生命起源論文王 \n\u3000，.-@aB1%\0\ud800\u200d\u0301\ufe0f👍🇨", "http://t.cn/", "东岭大学", "学术不端"]
texts = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=25).map("".join)
quick = settings(derandomize=True, deadline=None, max_examples=150)


def test_cuts_as_the_treebank_does():
    assert Segmenter().cut("学校已经成立调查组。") == ["学校", "已经", "成立", "调查", "组", "。"]


def test_traditional_text_is_cut_like_simplified_and_stays_as_written():
    assert Segmenter().cut("這篇論文的數據有問題") == ["這", "篇", "論文", "的", "數據", "有", "問題"]


@pytest.mark.parametrize(
    "word",
    [
        "https://example.org/a?b=1&c=2#d", "office@example.edu.cn", "COVID-19", "don't", "ＳＣＩ", "Müller",
        "Mu\u0308ller", "12.5%", "1,298", "……", "👩🏽‍🔬", "🇨🇳", "❤️", "1️⃣",
    ],
)  # fmt: skip
def test_links_latin_words_numbers_and_emoji_stay_whole(word):
    assert word in Segmenter().cut(f"请看{word}，谢谢")


def test_marks_and_spaces_part_words():
    assert Segmenter().cut(" see\tthis: 2019，200 👍👍🇨🇳🇫🇷\n") == [
        "see",
        "this",
        ":",
        "2019",
        "，",
        "200",
        "👍",
        "👍",
        "🇨🇳",
        "🇫🇷",
    ]


@quick
@given(st.lists(texts, max_size=4))
def test_words_give_the_text_back_whatever_the_batch(batch):
    segmenter = Segmenter(["东岭大学", "生命"])
    for text, words in zip(batch, segmenter.cut_many(batch), strict=True):
        assert "".join(words) == "".join(text.split())
        assert all(words)
        assert words == segmenter.cut(text) == [text[start:end] for start, end in segmenter.spans(text)]


def test_a_batch_of_many_blocks_keeps_its_order():
    batch = [f"第{number}篇论文被撤回" * (number % 4) for number in range(5000)]
    assert ["".join(words) for words in Segmenter().cut_many(batch)] == batch


@quick
@given(st.text("研究生命起源的大学", max_size=8), st.text("研究生命起源的大学", max_size=8))
def test_a_user_word_stays_whole_in_any_context(before, after):
    assert "生岭的大" in Segmenter(["生岭的大"]).cut(f"{before}生岭的大{after}")


@pytest.mark.parametrize(
    ("user_words", "text", "expected"),
    [
        (["东岭", "东岭大学", "大学生"], "东岭大学生", ["东岭大学", "生"]),
        (["学术不端"], "學術不端", ["學術不端"]),
        (["ai检测"], "AI检测", ["AI检测"]),
        (["AI"], "said", ["said"]),
        (["cn"], "http://t.cn/a", ["http://t.cn/a"]),
        ([" Cell  Reports "], "Cell Reports", ["Cell Reports"]),
        (["", " ", "学"], "学校", ["学校"]),
    ],
)
def test_how_user_words_match(user_words, text, expected):
    assert Segmenter(user_words).cut(text) == expected


@pytest.mark.parametrize("unit", ["研究生实名举报导师。", "哈", "a", "a.", "a@", "www.", "1,", "👍\u200d"])
def test_a_text_of_200_000_characters(unit):
    text = unit * (200_000 // len(unit))
    assert "".join(Segmenter(["哈哈"]).cut(text)) == text


@quick
@given(st.sets(st.text("ab学\0", min_size=1, max_size=4)), st.lists(st.text("ab学\0", min_size=1, max_size=4)))
def test_a_lexicon_finds_its_words_and_no_others(words, asked):
    rows = Lexicon.of(sorted(words)).find(keys_of(asked))
    assert (rows > 0).tolist() == [word in words for word in asked]


def test_the_shipped_dictionary_holds_every_term():
    lexicon = Segmenter().model.lexicon
    assert lexicon.columns["term"][lexicon.find(keys_of(word_list("terms")))].all()


def test_words_and_emotion_load_no_heavy_library():
    code = (
        "import sys; from mlcore.words import *; from mlcore.emotion import *;"
        "keywords(['a b'], Segmenter()); emotions(['a']); attended('a');"
        "print(*{'jieba', 'scipy', 'sklearn', 'torch', 'networkx'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.strip() == b""


def test_training_learns_a_treebanks_own_way_of_cutting(tmp_path, monkeypatch):
    subjects, verbs, objects = map(str.split, ["学生 老师 记者 编辑", "阅读 修改 撤回", "论文 报告 数据 图片"])
    tables = {"dict.txt": [[word, "50", "n"] for word in subjects + objects], "analyse/idf.txt": [["论文", "7.5"]]}
    monkeypatch.setattr(dictionary, "jieba_table", tables.__getitem__)
    rows = [[s, v + o] for s in subjects for v in verbs for o in objects]
    train.train([train.Sentence("".join(words), words) for words in rows[1:]]).save(tmp_path / "words.npz")
    assert Segmenter(model=load_model(tmp_path / "words.npz")).cut("学生阅读论文") == rows[0]


@needs_shared
def test_accuracy_on_the_treebank():
    dev = train.read_treebank(SHARED / "data" / "seg_gsdsimp" / "dev.jsonl.gz")
    assert word_f1(Segmenter().cut_many([s.text for s in dev]), [s.words for s in dev]) >= 0.94
