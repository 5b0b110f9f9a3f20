import io

import pytest
import xlsxwriter
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from monitoring.reading import guard_cell, unguard_cell
from tests.reading.files import as_csv, as_jsonl

POST = {
    "id": "4930000000000000",
    "text": "",
    "published_at": "2024-01-05T00:00:00+08:00",
    "time_precision": "day",
    "source": None,
    "url": "https://weibo.com/1/Ab",
    "author_hash": "a0123",
    "likes": 0,
    "fingerprint": "p0123",
}


def own_csv(post):
    return "\ufeff" + as_csv([post, [guard_cell(cell) if isinstance(cell, str) else cell for cell in post.values()]])


def own_xlsx(post):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, list(post))
        for column, cell in enumerate(post.values()):
            (sheet.write_string if isinstance(cell, str) else sheet.write)(1, column, cell)
    return data.getvalue()


@pytest.mark.parametrize("write", [own_csv, own_xlsx, lambda post: as_jsonl([post])])
@settings(derandomize=True, deadline=None, max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1))
@example(" <b>&amp;</b>\r\n\ufeff尾 ")
@example("'=1+1")
@example("_x000D_\x01")
@example("Null")
@example("text")
def test_an_export_reads_back_unchanged(read, write, text):
    (post,) = read(write(POST | {"text": text}), "export")
    assert (post.id, post.text, post.when, post.precision) == (POST["id"], text, "2024-01-05 00:00:00", "day")
    assert (post.source, post.url, post.likes, post.author) == (None, POST["url"], 0, None)
    assert (post.fingerprint, post.author_hash) == ("p0123", "a0123")


def test_a_long_text_goes_on_in_further_columns(read):
    (post,) = read(own_xlsx(POST | {"text": "甲 ", "text_2": " 乙", "text_3": "丙"}), "export.xlsx")
    assert post.text == "甲  乙丙"


@pytest.mark.parametrize("cell", ["=1+1", "+1", "-1", "@甲", "\t=1", "\r=1", "'甲", "4951832834346354"])
def test_cells_that_a_spreadsheet_would_run_or_round_are_guarded(cell):
    assert guard_cell(cell) == "'" + cell
    assert unguard_cell(guard_cell(cell)) == cell


def test_other_files_are_not_trusted_with_fingerprints(read):
    (post,) = read("text,fingerprint\n'<b>甲</b>,p0123\n")
    assert (post.text, post.fingerprint) == ("'甲", None)
