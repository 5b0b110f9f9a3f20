"""Random search queries and tables. Dates and damaged files are fuzzed in tests/reading."""

from contextlib import suppress

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mlcore.text import fold
from monitoring.core.errors import PortalError
from monitoring.posts import search
from monitoring.posts.models import Post
from monitoring.reading import from_records, open_file
from tests.fiction import load
from tests.reading.files import as_csv

seeded = settings(derandomize=True, deadline=None, max_examples=150, suppress_health_check=list(HealthCheck))

SYNTAX = [*"\"'*^:(){}+-&|!<>\\%_,; \0", "AND", "OR", "NOT", "NEAR", "<->", ":*", "论", "文", "a", "😀", "İ", "ß"]
HEADERS = st.sampled_from(["text", "正文", "标题", "id", "time", "发布时间", "url", "点赞数", "user", "label", ""])
CELLS = st.sampled_from(["", "1", "-1", "1e400", "2024-03-01", "13/01/2024", "昨天", "http://", "一条普通的帖子"])
VALUES = st.recursive(
    CELLS | st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(HEADERS, inner, max_size=3),
    max_leaves=6,
)


def test_query_syntax_is_only_ever_text(db):
    load([{"text": f"帖{first}{second}子"} for first in SYNTAX for second in SYNTAX[::3]])
    texts = {pk: fold(text) for pk, text in Post.objects.values_list("pk", "text")}

    @seeded
    @given(st.lists(st.sampled_from(SYNTAX) | st.characters(codec="utf-8"), max_size=4).map("".join))
    def check(query):
        wanted = [fold(term) for term in search.terms(query)]
        found = set(search.search(Post.objects.all(), query).values_list("pk", flat=True))
        assert found == {pk for pk, text in texts.items() if all(term in text for term in wanted)}

    check()


@seeded
@given(st.lists(st.lists(HEADERS | CELLS | st.text(st.characters(codec="utf-8"), max_size=5), max_size=6), max_size=6))
def test_any_table_gives_posts_or_a_refusal(tmp_path, rows):
    (tmp_path / "table.csv").write_bytes(as_csv(rows).encode())
    with suppress(PortalError):
        for batch in open_file(tmp_path / "table.csv").batches():
            assert len(batch.texts) == len(batch.times) == len(batch.ids) and all(map(str.strip, batch.texts))


@seeded
@given(st.lists(st.dictionaries(HEADERS, VALUES, max_size=5), max_size=5))
def test_any_records_are_all_accounted_for(records):
    with suppress(PortalError):
        assert sum(len(batch.texts) + len(batch.rejected) for batch in from_records(records).batches()) == len(records)
