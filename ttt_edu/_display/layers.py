"""Layout of a directed graph in rows, after Sugiyama, Tagawa and Toda."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from statistics import fmean

_SWEEPS = 8  # The last runs upwards, and so centres each node over those below.


def lay_out_rows(
    widths: Sequence[float], edges: Sequence[tuple[int, int]], gap: float
) -> tuple[list[int], list[float], list[list[int]]]:
    """Return each node's row, each node's centre, and the nodes along each edge.

    An edge leads from a lower number to a higher. Where it crosses a row it gains a node of no
    width, which keeps a lane clear for it. The left edge is at x = 0.
    """
    levels = [0] * len(widths)
    for upper, lower in sorted(edges):
        levels[lower] = max(levels[lower], levels[upper] + 1)
    routes = []
    for upper, lower in edges:
        crossed = range(levels[upper] + 1, levels[lower])
        routes.append([upper, *range(len(levels), len(levels) + len(crossed)), lower])
        levels += crossed
    widths = [*widths, *[0] * (len(levels) - len(widths))]
    above: list[list[int]] = [[] for _ in levels]
    below: list[list[int]] = [[] for _ in levels]
    for upper, lower in (step for route in routes for step in pairwise(route)):
        above[lower].append(upper)
        below[upper].append(lower)
    rows: list[list[int]] = [[] for _ in range(max(levels) + 1)]
    for node, level in enumerate(levels):
        rows[level].append(node)

    # Down and up in turn, each node moves towards the middle of its neighbours in the last row.
    xs = [0.0] * len(levels)
    for sweep in range(_SWEEPS):
        order, near = (rows[::-1], below) if sweep % 2 else (rows, above)
        for row in order:
            wish = {node: fmean(xs[each] for each in near[node] or [node]) for node in row}
            row.sort(key=wish.__getitem__)
            spaces = [(widths[a] + widths[b]) / 2 + gap for a, b in pairwise(row)]
            for node, x in zip(row, _spread([wish[node] for node in row], spaces), strict=True):
                xs[node] = x
    left = min(x - width / 2 for x, width in zip(xs, widths, strict=True))
    return levels, [x - left for x in xs], routes


def _spread(wishes: list[float], spaces: list[float]) -> list[float]:
    """Return places at least `spaces` apart, by pushing those that crowd equally to both sides."""
    packed = [0, *accumulate(spaces)]
    shifts = [wish - place for wish, place in zip(wishes, packed, strict=True)]
    rightwards, leftwards = accumulate(shifts, max), [*accumulate(shifts[::-1], min)][::-1]
    return [at + (a + b) / 2 for at, a, b in zip(packed, rightwards, leftwards, strict=True)]
