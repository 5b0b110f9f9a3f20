"""The pictures of an event: its emotions over time, its graph and its keyword cloud."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date
from typing import Any, NamedTuple

from django.db.models import Count
from django.urls import reverse
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from monitoring.events.choices import Emotion
from monitoring.events.models import Event, EventInstitution
from monitoring.institutions.models import institution_url
from monitoring.ui import charts

EMOTION_COLOURS = {
    Emotion.ANGRY: "#c4271e",
    Emotion.SAD: "#5b6fb5",
    Emotion.FEAR: "#8a4fa8",
    Emotion.SURPRISE: "#e9a23b",
    Emotion.HAPPY: "#3d9a68",
    Emotion.NEUTRAL: "#b4bdcd",
}
GRAPH_KEYWORDS = 10
GRAPH_INSTITUTIONS = 4
CLOUD_SIZES = 6


def emotions_by_day(event: Event) -> list[tuple[int, str, int]]:
    read = event.mentions.filter(live=True, post__analysis__isnull=False)
    return list(read.values_list("day", "post__analysis__emotion").annotate(Count("post", distinct=True)))


def emotion_mix(counts: Sequence[tuple[int, str, int]]) -> list[tuple[Emotion, float]]:
    """The share of each emotion, largest first. Undated posts count here, though the chart cannot place them."""
    totals = Counter[str]()
    for _day, emotion, count in counts:
        totals[emotion] += count
    return [(Emotion(emotion), count / totals.total()) for emotion, count in totals.most_common()]


def emotions_over_time(counts: Sequence[tuple[int, str, int]]) -> charts.Chart | None:
    dated = sorted((date.fromordinal(day), emotion, count) for day, emotion, count in counts if day > 0)
    if not dated:
        return None
    first, last = dated[0][0], dated[-1][0]
    period_of = charts.periods(first, last)
    mix: defaultdict[tuple[date, date], Counter[str]] = defaultdict(Counter)
    for day, emotion, count in dated:
        mix[period_of(day)][emotion] += count
    labels = {(a, b): f"{a}" if a == b else f"{a} – {b}" for a, b in mix}
    bars = [
        {
            "type": "bar",
            "name": str(emotion.label),
            "x": [a for a, _b in mix],
            "y": [felt[emotion] for felt in mix.values()],
            "width": [((b - a).days + 1) * 0.8 * 86_400_000 for a, b in mix],
            "hovertext": [f"{labels[period]} {emotion.label}: {felt[emotion]}" for period, felt in mix.items()],
            "hoverinfo": "text",
            "marker": {"color": colour},
        }
        for emotion, colour in EMOTION_COLOURS.items()
        if any(felt[emotion] for felt in mix.values())
    ]
    rows = [(f"{labels[p]} {Emotion(e).label}", count, "") for p, felt in mix.items() for e, count in felt.items()]
    highest = max(felt.total() for felt in mix.values())
    axes = {"xaxis": charts.time_axis(first, last), "yaxis": charts.whole_numbers(highest)}
    return charts.chart(bars, rows, barmode="stack", showlegend=False, height=200, **axes)


class _Node(NamedTuple):
    type: str
    label: str
    path: str


def keyword_url(word: str) -> str:
    return reverse("events:list", query={"q": word})


def _links(events: Sequence[Event]) -> list[tuple[_Node, _Node]]:
    """The first event's keywords and each event's institutions. No person is a node, nor anyone merely mentioned."""

    def institution(name: str) -> _Node:
        return _Node("institution", name, institution_url(name))

    own = events[0].card["keywords"][:GRAPH_KEYWORDS]
    links: list[tuple[_Node, _Node]] = []
    holders = Counter(word for event in events for word in event.card["keywords"])
    parents = dict(EventInstitution.objects.filter(event__in=events).exclude(parent="").values_list("name", "parent"))
    for event in events:
        node = _Node("event" if links else "this", event.title, event.get_absolute_url())
        names, words = event.concerned[:GRAPH_INSTITUTIONS], [word for word in own if word in event.card["keywords"]]
        if links:  # all that they share would make a tangle
            names = [name for place, name in enumerate(event.concerned) if place == 0 or name in events[0].concerned]
            names, words = names[:GRAPH_INSTITUTIONS], sorted(words, key=holders.__getitem__)[:2]
        links += [(node, institution(name)) for name in names]
        links += [(institution(name), institution(parents[name])) for name in names if name in parents]
        links += [(node, _Node("keyword", word, keyword_url(word))) for word in words]
    return links


def graph(events: Sequence[Event]) -> charts.Chart | None:
    """The first event among the others, as far as institutions and keywords connect them."""
    import networkx as nx

    links = _links(events)
    if not links or links[0][0].type != "this":
        return None
    network = nx.Graph(links)
    joined = nx.node_connected_component(network, links[0][0])
    network.remove_nodes_from([node for node in network if node not in joined])
    places = nx.kamada_kawai_layout(network)
    x, y = ([v for a, b in network.edges for v in (float(places[a][i]), float(places[b][i]), None)] for i in (0, 1))
    line = {"width": 1, "color": "#cfd6e2"}
    traces: list[dict[str, Any]] = [
        {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": line, "hoverinfo": "skip", "showlegend": False}
    ]
    styles = {
        "this": (_("This event"), {"color": "#16233d", "size": 24}),
        "event": (_("Other events"), {"color": charts.ACCENT, "size": 14}),
        "institution": (_("Institutions"), {"color": "#d9822b", "size": 16, "symbol": "square"}),
        "keyword": (_("Keywords"), {"color": "#3d9a68", "size": 11, "symbol": "diamond"}),
    }
    rows = []
    for sort, (name, marker) in styles.items():
        nodes = [node for node in network if node.type == sort]
        rows += [(f"{name} · {node.label}", network.degree[node], node.path) for node in nodes]
        traces.append(
            {
                "type": "scatter",
                "mode": "markers+text",
                "name": name,
                "x": [float(places[node][0]) for node in nodes],
                "y": [float(places[node][1]) for node in nodes],
                "text": [charts.plain(Truncator(node.label).chars(11)) for node in nodes],
                "textposition": "bottom center",
                "hovertext": [charts.plain(node.label) for node in nodes],
                "hoverinfo": "text",
                "customdata": [node.path for node in nodes],
                "marker": marker | {"opacity": 1},
                "cliponaxis": False,
            }
        )
    margin, legend = {"l": 50, "r": 50, "t": 8, "b": 16}, {"y": 1, "yanchor": "bottom"}
    hidden = {"visible": False}
    return charts.chart(traces, rows, height=540, xaxis=hidden, yaxis=hidden, margin=margin, legend=legend)


def cloud(event: Event) -> list[tuple[str, int, int, str]]:
    """Each keyword with its count, a size from 1 up and its link. The largest are in the middle."""
    counts = event.card.get("keyword_counts", [])
    scale = (CLOUD_SIZES - 1) / math.log(max([3, *(count for _word, count in counts)]))
    words = [(word, count, 1 + round(scale * math.log(count)), keyword_url(word)) for word, count in counts]
    return words[1::2][::-1] + words[::2]
