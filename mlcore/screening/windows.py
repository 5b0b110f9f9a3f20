"""The stretches of a text that are scored. A headline is one window; a long post has many.

Words scattered over a long article say nothing, while one paragraph about a case is enough. So each sentence is
scored alone and with those that follow it, and a text is judged by its best windows.
"""

from typing import NamedTuple

import numpy as np

from mlcore.screening.units import Indices, Units, ranges

WHOLE = 56
"""A text of up to this many units is one window."""
WIDTH = 96
"""No window has more units."""
SENTENCES = 3
"""No window has more sentences."""

_STOPS = np.zeros(0x3004, np.bool_)
_STOPS[[ord(mark) for mark in "。!?;\n"]] = True


class Windows(NamedTuple):
    """Units `start` to `end` of each window. Text `i` has windows `first[i]` to `first[i + 1]`, at least one."""

    start: Indices
    end: Indices
    first: Indices


def _piece_edges(units: Units, long: Indices) -> Indices:
    """Where texts and the sentences of long texts begin. Overlong sentences are cut so that two pieces fit a window."""
    inside = ranges(units.starts[long], units.starts[long + 1] - units.starts[long] - 2)
    stops = inside[_STOPS.take(units.ids[inside], mode="clip")] + 1
    edges = np.sort(np.concatenate([units.starts, stops[~_STOPS.take(units.ids[stops], mode="clip")]]))
    sizes = np.diff(edges)
    parts = np.where(sizes > WIDTH, -(-sizes // (WIDTH // 2)), 1)
    steps = ranges(np.zeros_like(parts), parts) * np.repeat(sizes, parts) // np.repeat(parts, parts)
    return np.append(np.repeat(edges[:-1], parts) + steps, edges[-1])


def cut_windows(units: Units) -> Windows:
    long = np.flatnonzero(np.diff(units.starts) > WHOLE + 1)
    if not len(long):
        return Windows(units.starts[:-1], units.starts[1:], np.arange(len(units.starts)))
    edges = _piece_edges(units, long)
    start, piece = edges[:-1], np.arange(len(edges) - 1)
    limit = np.minimum(start + WIDTH, units.starts[np.searchsorted(units.starts, start, side="right")])
    reach = np.minimum(np.searchsorted(edges, limit, side="right") - 1, piece + SENTENCES)
    wanted = np.column_stack([np.ones(len(piece), np.bool_), reach > piece + 1])
    starts = np.column_stack([start, start])[wanted]
    return Windows(starts, np.column_stack([edges[1:], edges[reach]])[wanted], np.searchsorted(starts, units.starts))
