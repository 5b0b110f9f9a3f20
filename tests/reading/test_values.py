"""Texts, ids, counts and links."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from monitoring.reading import MAX_TEXT_LENGTH, from_records
from monitoring.reading.cells import parse_count, parse_id, parse_ids, parse_url
from monitoring.reading.markup import strip_markup
from monitoring.reading.texts import join_parts
from tests.reading.files import posts_of, rejected_of

quick = settings(derandomize=True, deadline=None, max_examples=100)


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ('<p>第一段</p><p>第二段 <a href="/n/x?a=1&b=2">@某人</a></p>', "第一段\n第二段 @某人"),
        ("上<br/>下&nbsp;&amp;&#25764;", "上\n下\xa0&撤"),
        ('气愤<span class="url-icon"><img alt=[怒] src="//h5.example/a.png" /></span>', "气愤[怒]"),
        ("<style>p{color:red}</style><!-- 注 -->正文<script>a<b</script>", "正文"),
        ("<b>p<0.05</b> 且 &lt;b&gt;", "p<0.05 且 <b>"),
    ],
)
def test_markup_is_removed(html, text):
    assert strip_markup(html) == text


@pytest.mark.parametrize(
    "text", [" p<0.05，n>30 ", "<论文>被撤", "<Nature> 发文", "a<b and c>d", "R&D; ?a=1&copy=2", "<a@b.cn>", "(>_<)"]
)
def test_text_that_only_looks_like_markup_stays(text):
    assert strip_markup(text) == text


@pytest.mark.parametrize("piece", ["<a ", '<a b="', "<a b=c", "<!--", "<script>", "<script ", "&a", "<p \t"])
def test_unclosed_markup_in_the_longest_text_is_no_trouble(piece):
    assert len(strip_markup("文" + piece * (MAX_TEXT_LENGTH // len(piece)))) >= 1


@pytest.mark.parametrize(
    ("parts", "text"),
    [
        (["标题", "摘要", "正文"], "标题\n摘要\n正文"),
        (["撤稿说明", "", "撤稿说明\n全文如下"], "撤稿说明\n全文如下"),
        (["[图片] 某刊 撤稿三篇…", "某刊撤稿三篇，原因未明"], "某刊撤稿三篇，原因未明"),
        (["同文", "同文"], "同文"),
        (["😀", "没有表情"], "😀\n没有表情"),
    ],
)
def test_a_part_that_another_holds_is_not_repeated(parts, text):
    assert join_parts(parts) == text


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("4951832834346354\t", "4951832834346354"),
        ('="4951832834346354"', "4951832834346354"),
        (4951832834346354, "4951832834346354"),
        (4951832834346354.0, "4951832834346354"),
        ("3e1234567890", "3e1234567890"),
        ("007", "007"),
        *((damaged, None) for damaged in ("4.93E+15", "5E+15", "4930000000000000", 4951832834346350.0, 1.9e18, "无")),
    ],
)
def test_ids(cell, expected):
    assert parse_id(cell) == expected


@quick
@given(st.lists(st.text("0159aeE+.nN \t", max_size=18), min_size=1))
def test_a_column_of_ids_reads_as_its_cells_do(column):
    assert parse_ids(column) == [parse_id(cell) for cell in column]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        *(
            ("1.2万", 12_000),
            ("10万+", 100_000),
            ("1,234", 1234),
            ("3.5w", 35_000),
            ("赞[3]", 3),
            ("转发 12", 12),
            (7.0, 7),
        ),
        *((cell, None) for cell in ("", "赞", "-1", -1, "2024-01-05", 1e30, float("nan"), [1])),
    ],
)
def test_counts(cell, expected):
    assert parse_count(cell) == expected


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        (" https://mp.example.cn/s?mid=1&idx=2 ", "https://mp.example.cn/s?mid=1&idx=2"),
        ("//weibo.com/1/Ab", "https://weibo.com/1/Ab"),
        *(
            (cell, None)
            for cell in ("javascript:alert(1)//a.cn/", "ftp://example.cn/a", "/1/Ab", "查看原文", "http://", 3)
        ),
    ],
)
def test_links(cell, expected):
    assert parse_url(cell) == expected


@quick
@given(st.text(st.characters(codec="utf-8", exclude_characters="<&\0")).filter(str.strip))
def test_text_without_markup_is_kept_to_the_character(text):
    assert [post.text for post in posts_of(from_records([{"text": text}]))] == [text]


def test_texts_and_names_hold_nothing_that_a_database_refuses():
    (post,) = posts_of(from_records([{"text": "撤\0稿\ud83d", "author": "甲\0", "id": "a\ud83d"}]))
    assert (post.text, post.author, post.id) == ("撤稿\ufffd", "甲", "a\ufffd")


def test_every_record_is_a_post_or_a_rejection():
    reader = from_records(
        [{"text": "长" * (MAX_TEXT_LENGTH + 1)}, {"text": " "}, 5, {}, "一句话", {"text": "长" * MAX_TEXT_LENGTH}]
    )
    assert [post.line for post in posts_of(reader)] == [5, 6]
    rejected = rejected_of(reader)
    assert [row.line for row in rejected] == [1, 2, 3, 4]
    assert "200,000" in rejected[0].reason


def test_no_records_give_no_batches():
    assert list(from_records([]).batches()) == []
