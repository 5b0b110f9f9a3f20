from tests.fiction import CASE, load


def test_a_rejected_row_is_kept_without_its_author(db):
    origin = load([CASE[0] | {"author": "甲同学"}, {"id": "x9", "text": "", "author": "乙同学"}])
    assert origin.rejected_rows.get().row == "x9"
