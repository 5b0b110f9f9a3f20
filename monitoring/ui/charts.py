"""Plotly figures for `ui/chart.html`. A point whose `customdata` is a path leads there when clicked."""

import html
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

ACCENT = "#2f5fc4"
MAX_BARS = 70
_LABEL_LENGTH = 14

Row = tuple[str, float, str]


@dataclass(frozen=True)
class Chart:
    """`rows` hold the same data as (label, value, path), for those who use a keyboard or a screen reader."""

    figure: dict[str, Any]
    rows: Sequence[Row] = ()


def plain(text: str) -> str:
    """Plotly reads some HTML in labels, and `%{…}` in templates. Users' text must stay text."""
    return html.escape(text, quote=False).replace("%", "&#37;")


def chart(traces: Sequence[Any], rows: Sequence[Row] = (), **layout: Any) -> Chart:
    """`traces` are plotly graph objects or their dicts."""
    import plotly.graph_objects as go

    axis = {"automargin": True, "fixedrange": True, "gridcolor": "#e8ecf2", "zeroline": False, "ticklabelstandoff": 4}
    base = {
        "template": {},
        "height": 260,
        "margin": {"l": 8, "r": 16, "t": 8, "b": 8},
        "font": {"family": "system-ui, 'Microsoft YaHei', sans-serif", "size": 12, "color": "#4a5568"},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "legend": {"orientation": "h"},
        "dragmode": False,
        "xaxis": axis,
        "yaxis": axis,
    }
    return Chart(go.Figure(traces, base).update_layout(layout).to_dict(), rows)


def periods(first: date, last: date) -> Callable[[date], tuple[date, date]]:
    """Maps a day to its day, week, month or year: the shortest that keeps the span within MAX_BARS bars."""
    days = (last - first).days
    if days < MAX_BARS:
        return lambda day: (day, day)
    if days < MAX_BARS * 7:
        return lambda day: (day - timedelta(day.weekday()), day + timedelta(6 - day.weekday()))
    if days < MAX_BARS * 61:
        return lambda day: (day.replace(day=1), (day.replace(day=1) + timedelta(31)).replace(day=1) - timedelta(1))
    return lambda day: (date(day.year, 1, 1), date(day.year, 12, 31))


def time_axis(first: date, last: date) -> dict[str, Any]:
    short = (last - first).days < MAX_BARS * 2
    span = [first - timedelta(4), last + timedelta(4)] if (last - first).days < 7 else None
    return {"type": "date", "tickformat": "%m-%d\n%Y" if short else "%Y-%m", "range": span, "showgrid": False}


def whole_numbers(highest: float) -> dict[str, Any]:
    return {"dtick": 1} if highest < 6 else {}


def over_time(per_day: Mapping[int, int], link: Callable[[date, date], str]) -> Chart | None:
    """Bars from counts by ordinal day."""
    if not per_day:
        return None
    first, last = date.fromordinal(min(per_day)), date.fromordinal(max(per_day))
    period_of, counts = periods(first, last), Counter[tuple[date, date]]()
    for day in sorted(per_day):
        counts[period_of(date.fromordinal(day))] += per_day[day]
    rows = [(f"{a}" if a == b else f"{a} – {b}", count, link(a, b)) for (a, b), count in counts.items()]
    bars = {
        "type": "bar",
        "x": [a for a, _ in counts],
        "y": list(counts.values()),
        "width": [((b - a).days + 1) * 0.8 * 86_400_000 for a, b in counts],
        "customdata": [path for *_, path in rows],
        "hovertext": [f"{label}: {count}" for label, count, _ in rows],
        "hoverinfo": "text",
        "marker": {"color": ACCENT},
    }
    return chart([bars], rows, xaxis=time_axis(first, last), yaxis=whole_numbers(max(counts.values())))


def ranking(rows: Sequence[Row]) -> Chart | None:
    """Horizontal bars, the first on top."""
    if not rows:
        return None
    labels, values, paths = zip(*rows, strict=True)
    places = list(range(len(rows)))
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": values,
        "y": places,
        "text": values,
        "customdata": paths,
        "hovertext": [plain(label) for label in labels],
        "hoverinfo": "text",
        "marker": {"color": ACCENT},
    }
    limit = _LABEL_LENGTH * (2 if all(label.isascii() for label in labels) else 1)
    ticks = [plain(label if len(label) <= limit else label[:limit] + "…") + " " for label in labels]
    yaxis = {"tickvals": places, "ticktext": ticks, "autorange": "reversed", "showgrid": False}
    return chart([bars], rows, height=30 * len(rows) + 20, xaxis={"visible": False}, yaxis=yaxis)
