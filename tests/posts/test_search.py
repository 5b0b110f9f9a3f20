import random

import pytest

from mlcore.text import fold
from monitoring.core.errors import PortalError
from monitoring.posts import common_terms
from monitoring.posts.common_terms import holds
from monitoring.posts.display import pieces
from monitoring.posts.models import Post
from monitoring.posts.search import matching, search
from tests.fiction import POSTS, load

pytestmark = pytest.mark.django_db


def found(query):
    return set(search(Post.objects.all(), query).values_list("source_id", flat=True))


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ("武大", {"c2"}),
        ("稿", {"c3"}),
        ("sci", {"c3"}),
        ("ＳＣＩ-f", {"c3"}),
        ("學術不端", {"a2"}),
        ("回应　抄袭", {"b2"}),
        ("大东", set()),
        ("\" OR * NEAR( \\ '", set()),
    ],
)
def test_search_finds_substrings(query, ids):
    load(POSTS)
    assert found(query) == ids


def test_search_agrees_with_python_on_random_text():
    chance, letters = random.Random(1), "武大稿學学aB1-_%^][?＾'\"\\*:😀，"
    texts = ["".join(chance.choices(letters, k=chance.randint(1, 14))) for _ in range(200)]
    load([{"id": f"p{number}", "text": text} for number, text in enumerate(texts)])
    stored = dict(Post.objects.values_list("source_id", "text"))
    for _ in range(250):
        query = "".join(chance.choices(letters, k=chance.randint(1, 3)))
        expected = {id_ for id_, text in stored.items() if fold(query) in fold(text)}
        assert found(query) == expected, query
        assert set(Post.objects.filter(holds([query])).values_list("source_id", flat=True)) == expected, query


def test_a_common_term_gives_the_same_pages_without_the_index(client_of, manager, monkeypatch):
    texts = [f"第{n}条{'學生的' if n % 3 else '别的'}{'事' * (n % 2)}" for n in range(200)]
    load([{"id": f"p{n}", "text": text, "published_at": f"2024-03-{n % 28 + 1:02}"} for n, text in enumerate(texts)])
    client = client_of(manager)

    def page(query, number):
        return client.get("/posts/", {"q": query, "page": number}).context["page"]

    asked = [(query, number) for query in ("学", "学生 事", "第19", "无") for number in (1, 2, 3, 4, 5, "x")]
    through_index = [(list(shown), shown.has_next()) for shown in (page(*each) for each in asked)]
    monkeypatch.setattr(common_terms, "MANY", 20)
    monkeypatch.setattr(common_terms, "SAMPLE_POSTS", 120)
    assert [(list(shown), shown.has_next()) for shown in (page(*each) for each in asked)] == through_index
    assert page("学", 1).paginator.capped and page("学", 3).paginator.count == 133


def test_any_of_several_terms():
    load(POSTS)
    assert Post.objects.filter(pk__in=matching(["武大", "霞"], any_of=True)).count() == 2


def test_a_huge_query_is_refused():
    with pytest.raises(PortalError, match="at most"):
        found("字" * 501)


def test_pieces_mark_overlapping_spans_once():
    assert pieces("abcdef", [(2, 5), (1, 3)]) == [("a", False), ("bc", True), ("", False), ("de", True), ("f", False)]


def test_the_page_marks_matches_and_keeps_markup_as_text(client_of, manager, annotator):
    load([*POSTS, {"id": "x", "text": "&lt;script&gt;alert(1)&lt;/script&gt; 武大"}])
    Post.objects.filter(source_id="x").update(text="<script>alert(1)</script> 武大")
    page = client_of(manager).get("/posts/", {"q": "武大"}).text
    assert page.count("<mark>武大</mark>") == 2 and "<script>alert" not in page
    page = client_of(annotator).get("/posts/", {"q": "造假"}).text
    assert "何启明" in page and "/events/" not in page and "Score" not in page
