"""Lays a chart out for `reports/chart.html`. Plain SVG prints the same everywhere, and needs no script."""

from typing import NamedTuple

from monitoring.reports.content import Chart

WIDTH = 600
_ROW, _LABELS, _LONGEST_LABEL = 26, 150, 11
_TOP, _FLOOR, _MARGIN = 22, 170, 24


class Bar(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    colour: str


class Label(NamedTuple):
    x: float
    y: float
    anchor: str
    text: str


class Drawing(NamedTuple):
    height: int
    bars: list[Bar]
    labels: list[Label]
    described: str


def drawing(chart: Chart) -> Drawing:
    rows = list(zip(chart.labels, chart.values, chart.colours, strict=True))
    highest, bars, labels = max(1, *chart.values), [], []
    described = "; ".join(f"{label}: {value}" for label, value, _colour in rows if value)
    if chart.shape == "bars":
        for place, (label, value, colour) in enumerate(rows):
            y, length = place * _ROW + 5, (WIDTH - _LABELS - 90) * value / highest
            most = _LONGEST_LABEL * (1 + label.isascii())
            bars.append(Bar(_LABELS, y, length, 16, colour))
            labels.append(Label(_LABELS - 8, y + 13, "end", label if len(label) <= most else label[: most - 1] + "…"))
            labels.append(Label(_LABELS + length + 6, y + 13, "start", str(value)))
        return Drawing(len(rows) * _ROW, bars, labels, described)
    slot = (WIDTH - 2 * _MARGIN) / len(rows)
    for place, (label, value, colour) in enumerate(rows):
        middle, height = _MARGIN + slot * (place + 0.5), (_FLOOR - _TOP) * value / highest
        bars.append(Bar(middle - slot * 0.3, _FLOOR - height, slot * 0.6, height, colour))
        before, after = chart.values[max(0, place - 2) : place], chart.values[place : place + 3]
        if chart.shows_values or max([0, *before]) < value == max(after):  # of many columns, only the peaks
            labels.append(Label(middle, _FLOOR - height - 5, "middle", str(value)))
        if place % chart.label_step == 0:
            labels.append(Label(middle, _FLOOR + 18, "middle", label))
    bars.append(Bar(_MARGIN, _FLOOR, WIDTH - 2 * _MARGIN, 1, "#888888"))
    return Drawing(_FLOOR + 26, bars, labels, described)
