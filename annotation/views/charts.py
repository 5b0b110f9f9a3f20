from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from django.utils.translation import gettext as _

from annotation.models import TrainingRun
from monitoring.ui import charts

_GREY = "#8a94a6"
_COLOURS = ("#2f5fc4", "#c2570c", "#17825a", "#a3369b", "#0e7f95", "#b3261e", "#7a6a00", "#5b4bc4")
_POINTS = 400


def _line(x: Sequence[float | None], y: Sequence[float | None], colour: str, shape: str, **more: Any) -> dict[str, Any]:
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": {"color": colour, "shape": shape}, **more}


def findings(found: Sequence[bool]) -> charts.Chart | None:
    """Relevant posts found, against posts labelled. It flattens when there is little left to find."""
    if not found:
        return None
    totals = [0, *accumulate(map(int, found))]
    x = [*range(0, len(found), len(found) // _POINTS + 1), len(found)]
    rows = [(str(at), totals[at], "") for at in [*x[1 : -1 : len(x) // 10 + 1], len(found)]]
    return charts.chart(
        [_line(x, [totals[at] for at in x], charts.ACCENT, "hv", fill="tozeroy", fillcolor="#e7eefc", name="")],
        rows,
        height=300,
        xaxis={"title": _("Posts labelled in the queue"), **charts.whole_numbers(len(found))},
        yaxis={
            "title": _("Relevant posts found"),
            "rangemode": "tozero",
            "ticksuffix": " ",
            **charts.whole_numbers(totals[-1]),
        },
    )


def precision_recall(run: TrainingRun) -> charts.Chart | None:
    if not run.curves:
        return None
    lines = []
    for key, name, colour in (("active", _("In use then"), _GREY), ("candidate", _("This version"), charts.ACCENT)):
        recall, precision = run.curves[key]
        lines.append(_line([0, *recall], [precision[0], *precision], colour, "vh", name=name))
    axis = {"range": [0, 1.02], "tickformat": ".0%"}
    return charts.chart(
        lines,
        height=320,
        xaxis={"title": _("Share caught (recall)"), **axis},
        yaxis={"title": _("Flags that are right (precision)"), **axis},
        legend={"y": 1.12},
    )


def _spread(places: Sequence[float]) -> tuple[int, ...]:
    """Each place's rank. A spring layout crowds the best-connected words until their labels overlap."""
    return tuple(map(sorted(places).index, places))


def word_graph(run: TrainingRun) -> charts.Chart | None:
    """NeoNet's best-connected words, coloured by sub-topic. Its list form gives each sub-topic's words."""
    if not run.graph or not run.graph["nodes"]:
        return None
    words, degrees, subtopics, x, y = zip(*run.graph["nodes"], strict=True)
    x, y = _spread(x), _spread(y)
    place = dict(zip(words, zip(x, y, strict=True), strict=True))
    ends = [end for one, other, _weight in run.graph["edges"] for end in (place[one], place[other], (None, None))]
    edges = _line([end[0] for end in ends], [end[1] for end in ends], "#d3d9e4", "linear", hoverinfo="skip")
    colours = [_COLOURS[number] if number < len(_COLOURS) else _GREY for number in subtopics]
    nodes = {
        "type": "scatter",
        "mode": "markers+text",
        "x": x,
        "y": y,
        "text": [charts.plain(word) for word in words],
        "textposition": "top center",
        "textfont": {"color": colours},
        "hoverinfo": "text",
        "marker": {"color": colours, "size": [5 + 2.5 * degree**0.5 for degree in degrees]},
    }
    groups = [[word for word, its in zip(words, subtopics, strict=True) if its == n] for n in sorted(set(subtopics))]
    rows = [("、".join(group), len(group), "") for group in groups]
    hidden = {"visible": False}
    return charts.chart([edges, nodes], rows, height=680, showlegend=False, xaxis=hidden, yaxis=hidden)
