"""What a column holds, judged by a sample of its cells."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import filterfalse, islice
from statistics import fmean, median
from typing import Any

from monitoring.reading.cells import as_text, is_empty, parse_url
from monitoring.reading.times import Moment, is_clock, parse_time

SAMPLE_CELLS = 100

_ANY_CRAWL = Moment(1_725_000_000, "second")  # in a leap year
_NUMBER = re.compile(r"[-+]?[\d.,]+(?:[eE]\+?\d+|[万w]\+?|%)?")
_CODE = re.compile(r"[\w-]*\d[\w-]*|true|false|\[?['\"]?https?://\S.*|[\[{]['\"{].*|\[\]", re.ASCII | re.IGNORECASE)
#: All that stands around the digits of a date. Anything more makes it a sentence that mentions one.
_DATE_WORDS = re.compile(
    r"[\W\da-z年月日号时分秒钟点小今昨前天刚上下午星期周一二三四五六发布编辑于]|来自.*", re.IGNORECASE
)


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) or (isinstance(value, str) and bool(_NUMBER.fullmatch(value.strip())))


def names_time(value: Any) -> bool:
    """Whether the cell would give a time, were the order of dates and the time of the crawl known."""
    return parse_time(value, "dmy", crawled=_ANY_CRAWL) is not None or parse_time(value) is not None


def is_date(value: Any) -> bool:
    """A date to any eye: not a number that could be one, nor a sentence that holds one."""
    if is_number(value) and as_text(value).count(".") != 2:
        return False
    if isinstance(value, str) and (len(_DATE_WORDS.sub("", value[:100])) > 3 or len(value.split()) > 8):
        return False
    return names_time(value) and not is_clock(value) and not parse_url(value)


def is_data(value: Any) -> bool:
    """A cell that no header would hold."""
    return is_number(value) or bool(parse_url(value)) or is_date(value)


def is_prose(value: Any) -> bool:
    if isinstance(value, list):
        return bool(value) and all(isinstance(item, str) and is_prose(item) for item in value[:3])
    return isinstance(value, str) and not _CODE.fullmatch(value.strip()[:60]) and not is_data(value)


class Contents:
    """The first filled cells of one column."""

    def __init__(self, column: Sequence[Any]) -> None:
        self._column = column

    @cached_property
    def cells(self) -> list[Any]:
        return list(islice(filterfalse(is_empty, self._column), SAMPLE_CELLS))

    def share(self, test: Callable[[Any], Any]) -> float:
        return sum(bool(test(cell)) for cell in self.cells) / len(self.cells) if self.cells else 0.0

    def mostly(self, test: Callable[[Any], Any]) -> bool:
        return self.share(test) > 0.5

    @cached_property
    def distinct(self) -> int:
        return len(set(map(as_text, self.cells)))

    @cached_property
    def mean_length(self) -> float:
        """In bytes, as a Chinese character says about as much as three letters."""
        return fmean(len(as_text(cell).encode()) for cell in self.cells) if self.cells else 0.0

    @cached_property
    def epochs(self) -> list[int]:
        """The cells' times in order; none unless nearly all are complete, needing no crawl time."""
        epochs = sorted(moment.epoch for cell in self.cells if (moment := parse_time(cell, "dmy")))
        return epochs if len(epochs) > 0.95 * len(self.cells) else []

    @property
    def typical_time(self) -> float:
        return median(self.epochs) if self.epochs else 0.0
