"""JSON objects to blocks of columns. A nested value gets a column named by its path, such as `user.nickname`."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from django.utils.translation import gettext as _

from monitoring.reading.batch import Rejected
from monitoring.reading.blocks import Block, Column, check_width
from monitoring.reading.cells import as_text, storable
from monitoring.reading.limits import BLOCK_ROWS, MAX_COLUMNS, MAX_DEPTH

_NOTHING: dict[str, Any] = {}
_MOST_NESTED_KEYS = 300  # beyond this an object is a map keyed by data, not a set of fields


class Flattener:
    """Keeps every key seen so far in its place, since keys vary from record to record."""

    def __init__(self) -> None:
        self._headers: dict[str, None] = {}

    def block(self, items: Sequence[Any], lines: Sequence[int]) -> Block:
        rejected = []
        if set(map(type, items)) != {dict}:
            reason = _("The item is neither a post nor a text.")
            pairs = list(zip(lines, items, strict=True))
            rejected = [
                Rejected(n, reason, as_text(item)[:2000]) for n, item in pairs if not isinstance(item, dict | str)
            ]
            lines = [line for line, item in pairs if isinstance(item, dict | str)]
            items = [
                {"text": item} if isinstance(item, str) else item for item in items if isinstance(item, dict | str)
            ]
        keys = _keys(items)
        check_width(len(keys), lines[0] if lines else 1)
        found: dict[str, Column] = {}
        _flatten(items, keys, "", 1, found)
        self._headers.update((name, None) for name in found if len(self._headers) < 2 * MAX_COLUMNS)
        absent = [None] * len(items)
        columns = [found.get(name, absent) for name in self._headers]
        return Block(list(self._headers), columns, lines, "records", rejected)


def _keys(objects: Sequence[dict[str, Any]]) -> list[str]:
    """In order of appearance. Most files have all their keys in the first record, which is quick to check."""
    first = objects[0] if objects else _NOTHING
    if len(set().union(*objects)) == len(first):
        return list(first)
    return list(dict.fromkeys(chain.from_iterable(objects)))


def _flatten(
    objects: Sequence[dict[str, Any]], keys: list[str], path: str, depth: int, found: dict[str, Column]
) -> None:
    nested = []
    for name in keys:
        column = [item.get(name) for item in objects]
        kinds = set(map(type, column))
        if dict in kinds:
            nested.append((name, [value if type(value) is dict else _NOTHING for value in column]))
            if kinds <= {dict, type(None)}:
                continue
            column = [None if type(value) is dict else value for value in column]
        found[path + storable(str(name))] = column
    for name, children in nested if depth < MAX_DEPTH else []:
        inner = _keys(children)
        if len(inner) <= _MOST_NESTED_KEYS and len(found) < MAX_COLUMNS:
            _flatten(children, inner, f"{path}{storable(str(name))}.", depth + 1, found)


class Records:
    """Objects that are already in memory, numbered from 1."""

    def __init__(self, items: Sequence[Any]) -> None:
        self._items = items
        self.progress = 0.0

    def blocks(self) -> Iterator[Block]:
        flattener = Flattener()
        for start in range(0, len(self._items), BLOCK_ROWS):
            items = self._items[start : start + BLOCK_ROWS]
            self.progress = (start + len(items)) / len(self._items)
            yield flattener.block(items, range(start + 1, start + len(items) + 1))
