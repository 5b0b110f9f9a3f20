from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.events import KINDS, STAGES
from mlcore.examples import Example, Mark, load_examples, strip_marks


def write(root, folder, content):
    (root / folder).mkdir()
    (root / folder / "a.txt").write_text(content, encoding="utf-8")


def test_each_folder_is_read_in_its_own_format(tmp_path):
    write(tmp_path, "positives", "# comment\n\nplagiarism\tinquiry\t#{O|岭大}调查{A|王某某}论文#\n")
    write(tmp_path, "near_misses", "新歌被指抄袭\n")
    write(tmp_path, "english", "1\tPaper retracted\n0\tPaper published\n")
    assert load_examples(tmp_path) == [
        Example("#岭大调查王某某论文#", True, "plagiarism", "inquiry", "zh", [Mark(1, 3, "O"), Mark(5, 8, "A")]),
        Example("新歌被指抄袭", False, None, None, "zh", []),
        Example("Paper retracted", True, None, None, "en", []),
        Example("Paper published", False, None, None, "en", []),
    ]


@pytest.mark.parametrize(
    ("folder", "line"),
    [
        ("positives", "plagiarism\t论文"),
        ("positives", "copying\tinquiry\t论文"),
        ("positives", "plagiarism\tdone\t论文"),
        ("near_misses", "{A|王某"),
        ("near_misses", "{X|王某}"),
        ("english", "yes\tPaper"),
    ],
)
def test_a_malformed_line_is_reported_with_its_place(tmp_path, folder, line):
    write(tmp_path, folder, f"# comment\n{line}\n")
    with pytest.raises(ValueError, match=f"{folder}/a.txt:2"):
        load_examples(tmp_path)


words = st.text("王论文 a#𠮷", min_size=1, max_size=4)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from([None, *"AWRMO"]), words)))
def test_marks_point_at_their_names(pieces):
    text, marks = strip_marks("".join(f"{{{code}|{word}}}" if code else word for code, word in pieces))
    assert text == "".join(word for _, word in pieces)
    assert [(mark.code, text[mark.start : mark.end]) for mark in marks] == [piece for piece in pieces if piece[0]]


def test_shipped_positives_are_distinct_and_cover_every_kind_and_stage():
    positives = [example for example in load_examples() if example.kind]
    assert [text for text, count in Counter(example.text for example in positives).items() if count > 1] == []
    assert {example.kind for example in positives} == set(KINDS)
    assert {example.stage for example in positives} == set(STAGES)
