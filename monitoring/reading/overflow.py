"""Mend CSV rows that a script wrote without quoting, so that each comma in a post pushed the later cells along."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

from monitoring.reading.cells import is_empty
from monitoring.reading.contents import Contents, is_data, is_prose
from monitoring.reading.headers import Row
from monitoring.reading.vocabulary import names_text

_SAMPLE_ROWS = 20


def rejoin_texts(rows: Sequence[Row], headers: list[str], separator: str) -> Sequence[Row]:
    """Rows can also be wider because a later version of the crawler added columns; those are left as they are."""
    widths = Counter(map(len, rows))
    width = len(headers) or widths.most_common(1)[0][0]
    if max(widths) <= width:
        return rows
    narrowest = min(found for found in widths if found >= width)
    sound = islice((row[:width] for row in rows if len(row) == narrowest), _SAMPLE_ROWS)
    columns = [Contents(column) for column in zip(*sound, strict=True)]
    named = [index for index, header in enumerate(headers) if names_text(header)]
    prose = named or [index for index, column in enumerate(columns) if column.mostly(is_prose)]
    if not prose:
        return rows
    text = max(prose, key=lambda index: columns[index].mean_length)
    landmarks = [index for index in range(text + 1, width) if columns[index].mostly(is_data)][:3]

    def has_overflowed(row: Row, extra: int) -> bool:
        if text == width - 1:
            return any(not is_empty(cell) and is_prose(cell) for cell in row[width:])
        in_place = sum(is_data(row[index]) for index in landmarks)
        return in_place < len(landmarks) and sum(is_data(row[index + extra]) for index in landmarks) > in_place

    def mended(row: Row) -> Row:
        extra = len(row) - width
        if extra <= 0 or not has_overflowed(row, extra):
            return row
        return [*row[:text], separator.join(row[text : text + extra + 1]), *row[text + extra + 1 :]]

    return list(map(mended, rows))
