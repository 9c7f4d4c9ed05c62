"""Charts in the course's theme, so that no lesson needs plotting code."""

from collections.abc import Iterator, Mapping, Sequence, Set
from decimal import Decimal
from itertools import groupby
from numbers import Real
from typing import Any, NamedTuple

from ttt_edu._display import svg, theme
from ttt_edu._display.column import fitted
from ttt_edu._display.picture import Picture
from ttt_edu._display.scale import Scale, as_number

Series = Mapping[str, Sequence[float]]
Spreads = Mapping[str, tuple[Sequence[float], Sequence[float]]]
Point = tuple[float, float]

# Marker and dashes differ as well as colour, so that twenty lines can be told apart in grey.
_COLOURS = [theme.X_COLOUR, theme.O_COLOUR, theme.BEST, theme.CUT, theme.MEMORY, theme.MUTED]
_DASHES = [None, "7 3", "10 3 2 3", "2 3"]
_MARKERS = [
    "m-4 0a4 4 0 0 0 8 0a4 4 0 0 0 -8 0z",
    "m-3.5 -3.5h7v7h-7z",
    "m0 -5.5l5 9h-10z",
    "m0 -5.5l5 5.5l-5 5.5l-5 -5.5z",
    "m0 5.5l5 -9h-10z",
]
_MARGIN, _LINE, _SAMPLE = 12, 18, 34


class Axis(NamedTuple):
    label: str
    log: bool = False
    covers: Sequence[float] = ()  # Numbers to leave room for, whatever is plotted.


def line_chart(
    x: Sequence[float],
    series: Mapping[str, Sequence[float]],
    *,
    x_label: str,
    y_label: str,
    log_x: bool = False,
    log_y: bool = False,
    spreads: Mapping[str, tuple[Sequence[float], Sequence[float]]] | None = None,
    formulas: Mapping[str, Sequence[float]] | None = None,
) -> Picture:
    """Plot each of `series` against `x`. None, NaN or infinity leaves a gap in the line.

    `spreads` shades a (low, high) band around the series of the same name, and `formulas` are
    predictions, drawn as broad pale lines behind the measurements.

    >>> line_chart([1, 2], {"nodes": [3, 9]}, x_label="depth", y_label="count")
    Chart of count against depth, from 1 to 2. nodes: 3 to 9.
    """
    x, formulas = list(x), formulas or {}
    if not (x and hasattr(series, "items") and {**series, **formulas}):
        raise ValueError("There is nothing to chart. Give a list of x, and {name: values}.")
    alt = f"Chart of {y_label} against {x_label}, from {_ends('x', x, len(x), ',g')}."
    for name, values in {**series, **formulas}.items():
        alt += f" {name}: {_ends(name, values, len(x))}."
    return plot(x, series, Axis(x_label, log_x), Axis(y_label, log_y), alt, spreads, formulas)


def plot(
    x: Sequence[float],
    series: Series,
    x_axis: Axis,
    y_axis: Axis,
    alt: str,
    spreads: Spreads | None = None,
    formulas: Series | None = None,
    size: tuple[int, int] = (760, 350),
) -> Picture:
    """Draw lines on a chart of `size`, which a legend above it makes taller."""
    xs = _numbers("x", x, len(x))
    lines, broad = (
        {name: _numbers(name, values, len(x)) for name, values in group.items()}
        for group in (series, formulas or {})
    )
    bands = {
        name: [_numbers(f"the spread of {name}", edge, len(x)) for edge in edges]
        for name, edges in (spreads or {}).items()
        if name in lines
    }
    edges = [edge for band in bands.values() for edge in band]
    ys = [y for values in (*lines.values(), *broad.values(), *edges) for y in values]
    frame, across, up, (left, bottom) = _frame(x_axis, xs, y_axis, ys, *size)
    order = sorted((at, index) for index, at in enumerate(xs) if at is not None)

    def runs(*curves: list[Decimal | None]) -> Iterator[list[list[Point]]]:
        """Yield each stretch of the curves in which none has a gap."""
        rows: list[Any] = [(at, [curve[index] for curve in curves]) for at, index in order]
        for has_gap, run in groupby(rows, key=lambda row: None in row[1]):
            if not has_gap:
                points = [[(left + across(at), bottom - up(y)) for y in row] for at, row in run]
                yield [_thinned(curve) for curve in zip(*points, strict=True)]

    behind, body, keys, sample = "", "", [], [(0.0, 0.0), (_SAMPLE, 0.0)]
    for style, (name, values) in enumerate(lines.items()):
        colour = _COLOURS[style % len(_COLOURS)]
        for low, high in runs(*bands[name]) if name in bands else ():
            behind += svg.path(_route(low + high[::-1]) + "Z", colour, 1, colour, opacity=0.16)
        body += "".join(_line(points, _spaced(points), style) for (points,) in runs(values))
        keys.append((name, _line(sample, [(_SAMPLE / 2, 0)], style)))
    for style, (name, values) in enumerate(broad.items()):
        behind += "".join(_broad_line(points, style) for (points,) in runs(values))
        keys.append((name, _broad_line(sample, style)))
    legend, height = _legend(keys, left, size[0] - _MARGIN)
    body = legend + svg.group(frame + behind + body, 0, height)
    return Picture(body, size[0], size[1] + height, alt)


def _numbers(name: str, values: Any, count: int) -> list[Decimal | None]:
    """Read `count` numbers, or one that stands for them all."""
    if isinstance(values, Mapping | Set | Iterator | str):
        raise TypeError(f"Give a list of numbers for {name!r}, not a {type(values).__name__}.")
    try:
        numbers = list(map(as_number, [values] * count if isinstance(values, Real) else values))
    except (TypeError, ValueError, OverflowError) as error:
        raise TypeError(f"Give a list of numbers for {name!r}: {error}.") from None
    if len(numbers) != count:
        raise ValueError(f"{name!r} has {len(numbers)} values. Give one for each of {count} x.")
    return numbers


def _ends(name: str, values: Any, count: int, form: str = "") -> str:
    def brief(number: Decimal) -> str:
        if abs(number.adjusted()) > 300:  # A float could not hold it.
            return f"{number:.3g}"
        return format(float(number), form or (",.0f" if 1000 <= abs(number) < 1e14 else ".3g"))

    known = [number for number in _numbers(name, values, count) if number is not None]
    return f"{brief(known[0])} to {brief(known[-1])}" if known else "no values"


def _frame(
    x_axis: Axis, xs: list[Any], y_axis: Axis, ys: list[Any], width: int, height: int
) -> tuple[str, Scale, Scale, Point]:
    """Return the axes with their labels, their two scales, and the corner where they meet."""

    def scale(axis: Axis, values: list[Any], length: float, across: bool) -> Scale:
        known = [each for each in (*values, *map(as_number, axis.covers)) if each is not None]
        return Scale(known, length, axis.log, across)

    x_title = _title(x_axis.label, width * 0.7)
    bottom, right = height - _MARGIN - 22 - _LINE * len(x_title), width - _MARGIN
    y_title, up = _title(y_axis.label, bottom), scale(y_axis, ys, bottom, across=False)
    left = _MARGIN + _LINE * len(y_title) + max(map(svg.text_width, up.labels)) + 12
    across = scale(x_axis, xs, right - left, across=True)
    body = svg.path(f"M{left:.1f} 0V{bottom}H{right}", theme.RULE, 1)
    for tick, label in zip(up.ticks, up.labels, strict=True):
        body += svg.path(f"M{left:.1f} {bottom - up(tick):.1f}H{right}", theme.FAINT, 1)
        body += svg.text(label, left - 7, bottom - up(tick), anchor="end")
    for tick, label in zip(across.ticks, across.labels, strict=True):
        body += svg.path(f"M{left + across(tick):.1f} {bottom}v4", theme.RULE, 1)
        body += svg.text(label, left + across(tick), bottom + 14)
    for row, line in enumerate(x_title):
        body += svg.text(line, (left + right) / 2, bottom + 34 + _LINE * row)
    for row, line in enumerate(y_title):
        body += svg.text(line, -bottom / 2, _MARGIN + 6 + _LINE * row, transform="rotate(-90)")
    return body, across, up, (left, bottom)


def _title(label: str, room: float) -> list[str]:
    """Break an axis's label into three lines at most."""
    lines = svg.wrap(str(label), room)
    return [fitted(line, room) for line in (*lines[:2], " ".join(lines[2:])) if line]


def _legend(keys: list[tuple[str, str]], left: float, right: float) -> tuple[str, float]:
    """Set each name beside its sample of line, in rows. Return them with their height."""
    body, x, y = "", left, _MARGIN + 7.0
    for name, sample in keys:
        name = fitted(str(name), right - left - _SAMPLE - 8)
        width = _SAMPLE + 8 + svg.text_width(name)
        if x > left and x + width > right:
            x, y = left, y + _LINE + 2
        body += svg.group(sample + svg.text(name, _SAMPLE + 8, 0, anchor="start"), x, y)
        x += width + 18
    return body, y + 14


def _line(points: list[Point], marked: list[Point], style: int) -> str:
    colour, marker = _COLOURS[style % len(_COLOURS)], _MARKERS[style % len(_MARKERS)]
    dashes = _DASHES[style % len(_DASHES)]
    line = svg.path(_route(points), colour, 1.8, stroke_dasharray=dashes, stroke_linejoin="round")
    markers = "".join(_route([point]) + marker for point in marked)
    return line + svg.element("path", d=markers, fill=colour)


def _broad_line(points: list[Point], style: int) -> str:
    colour, dashes = (theme.HIGHLIGHT, theme.FAINT)[style % 2], (None, "15 4", "5 3")[style % 3]
    if len(points) == 1:
        points = [(points[0][0] + side, points[0][1]) for side in (-9, 9)]
    return svg.path(_route(points), colour, 9, stroke_dasharray=dashes, stroke_linejoin="round")


def _route(points: list[Point]) -> str:
    return "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in points)


def _thinned(points: Sequence[Point]) -> list[Point]:
    """Keep only what shows in each column of pixels: its ends, its highest and its lowest."""
    kept = []
    for _, group in groupby(points, key=lambda point: round(point[0])):
        column = list(group)
        heights = [y for _, y in column]
        shown = {0, len(column) - 1, heights.index(min(heights)), heights.index(max(heights))}
        kept += [column[index] for index in sorted(shown)]
    return kept


def _spaced(points: list[Point]) -> list[Point]:
    """The points to mark: all of a few, or else as many as leave the line showing."""
    marked = points[:1]
    for point in points[1:]:
        if len(points) <= 12 or point[0] - marked[-1][0] >= 30:
            marked.append(point)
    return marked
