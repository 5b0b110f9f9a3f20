from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.text import batch, fold, from_code_points, sentences


def test_fold_simplifies_and_lowers():
    assert fold("學術論文ＳＣＩ，Nature😀") == "学术论文sci,nature😀"


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.text()))
def test_a_batch_holds_each_folded_text_at_its_offset(texts):
    codes, starts = batch(texts)
    found = [from_code_points(codes[starts[i] : starts[i + 1] - 1]) for i in range(len(texts))]
    assert found == [fold(text) for text in texts]
    assert [len(text) for text in found] == [len(text) for text in texts]


def test_sentences_keep_their_closing_marks():
    text = "校方称：“正在调查。”学生不服！\n后续"
    assert [text[a:b] for a, b in sentences(text)] == ["校方称：“正在调查。”", "学生不服！", "后续"]
