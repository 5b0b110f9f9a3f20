"""The N shortest paths through a lattice, by dynamic deletion.

The shortest-path tree is built once. To find the next path, the last one is deleted: its first node that has another
way in loses the arc that the path used, and only that node and its descendants on the path are repaired. A repaired
node is a copy (H' in the literature), because the other paths through the original must stay open.
"""

from collections.abc import Iterator, Sequence
from heapq import heapify, heappop, heappush

Arc = tuple[int, float, int]  # the node that it leaves, its cost, and the caller's label for it
# A node's copies, nearest first. Each is (distance, previous node, which copy of that node, arc cost, arc label).
_Copy = tuple[float, int, int, float, int]


def shortest_paths(arcs_into: Sequence[Sequence[Arc]]) -> Iterator[tuple[float, list[int]]]:
    """Each path from the first node to the last, as its cost and its arcs' labels, cheapest first.

    `arcs_into[node]` lists the arcs that enter `node`, all from earlier nodes. The work for each further path is
    proportional to its length, so take as many as are wanted.
    """
    copies: list[list[_Copy]] = [[(0.0, 0, 0, 0.0, 0)]]
    unused: list[list[_Copy]] = [[]]
    for arcs in arcs_into[1:]:
        ways = [(copies[tail][0][0] + cost, tail, 0, cost, label) for tail, cost, label in arcs if copies[tail]]
        heapify(ways)
        copies.append([heappop(ways)] if ways else [])
        unused.append(ways)

    last, found = len(arcs_into) - 1, 0
    while found < len(copies[last]):
        labels, deleted = [], []
        node, copy = last, found
        while node:
            step = copies[node][copy]
            if copy == len(copies[node]) - 1:  # otherwise an earlier deletion has made the next copy already
                deleted.append((node, step))
            _, node, copy, _, label = step
            labels.append(label)
        yield copies[last][found][0], labels[::-1]
        found += 1

        for node, (_, tail, copy, cost, label) in reversed(deleted):
            if copy + 1 < len(copies[tail]):
                heappush(unused[node], (copies[tail][copy + 1][0] + cost, tail, copy + 1, cost, label))
            if unused[node]:
                copies[node].append(heappop(unused[node]))
