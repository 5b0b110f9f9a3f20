import os
import time
from datetime import UTC, date, datetime, timedelta, timezone

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from monitoring.reading import DateOrderError, parse_time
from tests.reading.files import as_csv, beijing

quick = settings(derandomize=True, deadline=None, max_examples=150)


@pytest.mark.parametrize(
    "cell",
    [
        "2024-01-05 16:03",
        " 2024/1/5 16:03:00\t",
        "2024.01.05 16:03",
        "2024-01-0516:03",
        "2024-01-05T08:03:00.000Z",
        "2024-01-05 13:33:00+05:30",
        "20240105T160300",
        "2024年01月05日 16:03:00 Friday",
        "2024年1月5日 星期五 下午4:03",
        "2024年1月5日16时03分",
        "24-1-5 16:03",
        "２０２４－０１－０５　１６：０３",
        "发布于 2024-01-05 16:03・IP 属地北京",
        "Fri Jan 05 16:03:00 +0800 2024",
        "Fri Jan 05 16:03:00 CST 2024",
        "Fri, 05 Jan 2024 08:03:00 GMT",
        "Fri, 05 Jan 2024 03:03:00 EST",
        "Fri Jan 05 2024 16:03:00 GMT+0800 (中国标准时间)",
        "January 5th, 2024 4:03 PM",
        "202401051603",
        "1704441780",
        1704441780000,
        1704441780.0,
        45296.66875,
        datetime(2024, 1, 5, 8, 3, tzinfo=UTC),
    ],
)
def test_one_moment_in_many_spellings(cell):
    assert parse_time(cell) == (1704441780, "second")


@pytest.mark.parametrize(
    "cell", ["2024-01-05", "2024年1月5日", "20240105", 20240105, 45296, "5-Jan-24", date(2024, 1, 5)]
)
def test_a_bare_date_is_the_start_of_its_day_in_beijing(cell):
    assert parse_time(cell) == (1704384000, "day")


@pytest.mark.parametrize(
    "cell",
    [
        *("", None, True, 0, "0", 7, "2024", "2024-01", "无", [], float("nan"), float("inf")),
        *("03-27", "12月4日 16:00", "昨天 04:44", "5分钟前", "16:03", "01/02/2024"),
        *("1.76522E+12", "2024-02-30", "2024-01-05 25:00", "1970-01-01 08:00:00", "2024-01-05 16:03 IST"),
    ],
)
def test_what_a_cell_does_not_determine_is_unknown(cell):
    assert parse_time(cell) is None


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("12月4日 16:00", "2023-12-04 16:00:00"),
        ("01月02日 09:30 来自 iPhone 15", "2024-01-02 09:30:00"),
        ("03-27", "2023-03-27 00:00:00"),
        ("昨天 04:44", "2024-01-04 04:44:00"),
        ("今天09:10", "2024-01-05 09:10:00"),
        ("5分钟前", "2024-01-05 11:55:00"),
        ("3天前", "2024-01-02 00:00:00"),
    ],
)
def test_partial_dates_are_resolved_against_the_crawl(cell, expected):
    assert beijing(parse_time(cell, crawled=parse_time("2024-01-05 12:00")).epoch) == expected


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the zone cannot be changed on this system")
def test_the_machine_zone_changes_nothing(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setitem(os.environ, "TZ", "America/New_York")
        time.tzset()
        moments = {parse_time(cell) for cell in ("2024-01-05 16:03", "2024/1/5 16:03", 45296.66875, 1704441780)}
    time.tzset()
    assert moments == {(1704441780, "second")}


@quick
@given(
    st.integers(1_000_000_000, 2_400_000_000),
    st.integers(-48, 56),
    st.sampled_from(["%Y-%m-%dT%H:%M:%S%z", "%a %b %d %H:%M:%S %z %Y", "%d %b %Y %H:%M:%S %z", "%Y/%m/%d %H:%M:%S %z"]),
)
def test_a_written_moment_reads_back(epoch, quarters, pattern):
    written = datetime.fromtimestamp(epoch, timezone(timedelta(minutes=15 * quarters))).strftime(pattern)
    assert parse_time(written) == (epoch, "second")


@quick
@given(st.integers(1_300_000_000, 2_000_000_000), st.integers(0, 360))
def test_a_yearless_date_of_the_past_year_reads_back(epoch, days):
    crawled = parse_time(epoch)
    day = crawled.local().date() - timedelta(days=days)
    assert parse_time(f"{day.month}月{day.day}日", crawled=crawled).local().date() == day


@quick
@given(st.text("0123456789-/:.+ TZe年月日时分前昨天amp²٣", max_size=30) | st.floats() | st.integers())
def test_any_cell_gives_a_plausible_moment_or_none(cell):
    moment = parse_time(cell, "dmy", crawled=parse_time("2024-01-05 12:00"))
    assert moment is None or 1970 <= moment.local().year <= 2100


def dated(*dates):
    return as_csv([["text", "date"], *(["一条帖子", cell] for cell in dates)])


def test_ambiguous_dates_stop_the_import_until_an_order_is_given(read):
    with pytest.raises(DateOrderError, match="“01/02/2024” in line 3"):
        read(dated("03/03/2024", "01/02/2024"))
    assert read(dated("01/02/2024"), date_order="dmy")[0].when == "2024-02-01 00:00:00"
    assert read(dated("01/02/2024"), date_order="mdy")[0].when == "2024-01-02 00:00:00"


def test_one_clear_date_far_down_settles_the_order(read):
    assert read(dated(*["01/02/2024"] * 10_500, "25/02/2024"))[0].when == "2024-02-01 00:00:00"


def test_contradicting_dates_settle_nothing(read):
    with pytest.raises(DateOrderError):
        read(dated("01/02/2024", "25/02/2024", "02/25/2024"))
