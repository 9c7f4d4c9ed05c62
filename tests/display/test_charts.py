"""Charts are tested as a reader sees them: each point is read off against the tick labels."""

import re
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction
from math import inf, nan
from random import Random
from xml.etree import ElementTree

import numpy as np
import pytest
from legibility import assert_legible, texts, words

from ttt_edu._display import theme
from ttt_edu.drawing import cost_chart, line_chart
from ttt_edu.learning.q.learning_curves import live_curve


def chart(x, y, **options):
    return line_chart(x, {"a": y}, x_label="x", y_label="y", **options)


def elements(picture, tag, **attributes):
    """The elements of the plot itself, which comes after the legend."""
    plot = ElementTree.fromstring(picture.svg)[-1]
    return [
        each
        for each in plot
        if each.tag.endswith(tag) and attributes.items() <= each.attrib.items()
    ]


def corners(path):
    return [(float(x), float(y)) for x, y in re.findall(r"[ML]([\d.]+) ([\d.]+)", path.get("d"))]


def lines(picture):
    return [corners(path) for path in elements(picture, "path", stroke=theme.X_COLOUR, fill="none")]


def ticks(picture):
    """For each axis, its labels' numbers with their places."""
    across, up = {}, {}
    for text in elements(picture, "text"):
        if re.fullmatch(r"[\d.,e−]+", text.text):
            number = Decimal(text.text.replace(",", "").replace("−", "-"))
            if text.get("text-anchor") == "end":
                up[number] = float(text.get("y")) - 0.35 * theme.FONT_SIZE
            else:
                across[number] = float(text.get("x"))
    return across, up


def place(value, axis, log):
    stretch = Decimal.ln if log else Decimal
    (low, start), *_, (high, end) = axis.items()
    share = (stretch(Decimal(value)) - stretch(low)) / (stretch(high) - stretch(low))
    assert -1e-3 < share < 1 + 1e-3
    return pytest.approx(start + float(share) * (end - start), abs=0.2)


def some_numbers(rng, count, log):
    size = 10.0 ** rng.choice([0, 0, 2, 5, -3, 17, -200, 200])
    if log:
        decades = rng.choice([0, 0.001, 0.3, 1, 4, 40])
        return [size * 10 ** rng.uniform(0, decades) for _ in range(count)]
    middle, width = rng.choice([0, 0, 1, -7, 10**6]), rng.choice([0, 1, 1, 30])
    return [size * (middle + rng.uniform(-width, width)) for _ in range(count)]


def test_any_numbers_are_drawn_where_the_labels_say_and_nothing_overlaps():
    for seed in range(150):
        rng = Random(seed)
        count, log_x, log_y = rng.choice([1, 2, 4]), seed % 2, seed % 3 == 0
        x, y = some_numbers(rng, count, log_x), some_numbers(rng, count, log_y)
        picture = chart(x, y, log_x=log_x, log_y=log_y)
        assert_legible(picture)
        across, up = ticks(picture)
        points = sorted(zip(x, y, strict=True), key=lambda point: point[0])
        expected = [(place(a, across, log_x), place(b, up, log_y)) for a, b in points]
        (drawn,) = lines(picture)
        assert (drawn[0], drawn[-1]) == (expected[0], expected[-1])
        assert all(point in expected for point in drawn)


@pytest.mark.parametrize(
    ("y", "log", "labels"),
    [
        ([1, 3], False, "1 2 3"),
        ([0.1, 0.1 + 0.2], False, "0.1 0.15 0.2 0.25 0.3"),
        ([0.3, 0.1 + 0.2], False, "0.2 0.25 0.3 0.35 0.4"),
        ([0, 0], False, "−1 0 1"),
        ([-119, -1], False, "−120 −100 −80 −60 −40 −20 0"),
        ([2, 55505], True, "1 10 100 1,000 10,000 100,000"),
        ([3, 40], True, "2 5 10 20 50"),
        ([250, 250**150], True, "1e0 1e50 1e100 1e150 1e200 1e250 1e300 1e350 1e400"),
    ],
)
def test_ticks_are_round_numbers(y, log, labels):
    found = elements(chart([1, 2], y, log_y=log), "text", **{"text-anchor": "end"})
    assert " ".join(text.text for text in found) == labels


@pytest.mark.parametrize("y", [[0, 1, 1000], [-100, 0, 10], [-1000, -10, -1], [0, 0, 0]])
def test_a_log_axis_has_a_place_for_zero_and_for_negatives(y):
    picture = chart([1, 2, 3], y, log_y=True)
    assert_legible(picture)
    _, up = ticks(picture)
    assert [at for _, at in lines(picture)[0]] == pytest.approx([up[v] for v in y], abs=0.1)
    assert list(up) == sorted(up) and list(up.values()) == sorted(up.values(), reverse=True)


@pytest.mark.parametrize("gap", [None, nan, inf, -inf])
def test_a_missing_value_breaks_the_line_and_a_lone_point_is_marked(gap):
    y = [gap, 1, 2, gap, 3, gap]
    picture = chart(range(6), y, spreads={"a": ([0] * 6, y)})
    assert [len(line) for line in lines(picture)] == [2, 1]
    assert corners(elements(picture, "path", fill=theme.X_COLOUR)[-1]) == lines(picture)[1]
    assert picture.alt.endswith("a: 1 to 3.")
    assert lines(chart([1, gap, 3], [4, 5, 6])) == lines(chart([1, 3], [4, 6]))
    assert chart([1], [gap]).alt.endswith("a: no values.")


@pytest.mark.parametrize(
    "kind",
    [
        tuple,
        np.array,
        np.float32,
        lambda values: range(values[0], values[-1] + 1),
        lambda values: [Fraction(value) for value in values],
        lambda values: [Decimal(value) for value in values],
    ],
)
def test_any_kind_of_number_gives_the_same_chart(kind):
    def draw(kind):
        spreads = {"a": (kind([0, 1, 2]), kind([5, 6, 7]))}
        return chart(
            kind([1, 2, 3]), kind([4, 5, 6]), spreads=spreads, formulas={7: kind([2, 3, 4])}
        )

    assert draw(kind).svg == draw(list).svg
    assert draw(kind).alt == "Chart of y against x, from 1 to 3. a: 4 to 6. 7: 2 to 4."


def test_a_band_runs_between_its_edges_which_may_be_single_numbers():
    picture = chart(iter([1, 2]), [3, 4], spreads={"a": (1, [5, 6]), "not drawn": (0, 99)})
    across, up = ticks(picture)
    (band,) = elements(picture, "path", opacity="0.16")
    expected = [(across[x], up[y]) for x, y in [(1, 1), (2, 1), (2, 6), (1, 5)]]
    assert np.allclose(corners(band), expected, atol=0.1)


def test_a_long_series_stays_small_and_keeps_its_spikes():
    y = [0] * 5000
    y[1234], y[4321] = 10, -10
    picture = chart(range(5000), y)
    heights, (_, up) = [at for _, at in lines(picture)[0]], ticks(picture)
    assert (min(heights), max(heights)) == pytest.approx((up[10], up[-10]), abs=0.1)
    assert len(heights) < 1500


def test_many_lines_with_long_names_are_legible_and_differ_without_colour():
    series = {f"line {n} " + "W" * n**2: [n, n + 1] for n in range(20)}
    picture = line_chart([1, 2], series, x_label="long " * 90, y_label="長" * 90 + " label" * 30)
    assert_legible(picture)
    assert sum(word.startswith("line") for word in words(picture)) == 20
    _, *keys, _ = ElementTree.fromstring(picture.svg)
    assert len({(line.get("stroke-dasharray"), mark.get("d")) for line, mark, _ in keys}) == 20


@pytest.mark.parametrize(
    ("x", "series", "message"),
    [
        ([], {"a": []}, "nothing to chart"),
        ([1], {}, "nothing to chart"),
        ([1, 2], [3, 4], r"\{name: values\}"),
        ([1, 2], {"a": [3]}, "'a' has 1 values"),
        (["one"], {"a": [3]}, "numbers for 'x'.*'one'"),
        ([1], {"a": {1: 3}}, "numbers for 'a', not a dict"),
        ([1], {"a": [[3, 4]]}, "numbers for 'a'"),
    ],
)
def test_bad_input_is_explained(x, series, message):
    with pytest.raises((TypeError, ValueError), match=message):
        line_chart(x, series, x_label="x", y_label="y")


def test_the_live_curve_keeps_its_size_as_it_grows():
    points = [(0, 3191), *((10**power, 3000 // (1 + power)) for power in range(1, 8))]
    pictures = [live_curve(points[:end], "Positions misplayed") for end in range(1, 9)]
    assert len({(picture.width, picture.height) for picture in pictures}) == 1
    for end, picture in enumerate(pictures):
        assert_legible(picture)
        assert lines(picture)[0][-1][0] == place(10**end, ticks(picture)[0], log=True)


def test_bars_are_in_proportion_and_clear_of_their_labels():
    picture = cost_chart({"long " * 40: (4 * 10**12, 0), "b": (10**12, 0), 3: (0, 0)})
    assert_legible(picture)
    _, *bars = ElementTree.fromstring(picture.svg).findall("{*}rect")
    widths = [float(bar.get("width")) for bar in bars]
    assert widths == pytest.approx([widths[0], widths[0] / 4, 0, 0, 0, 0], abs=0.01)
    (label,) = [box for text, box, _ in texts(picture) if text == "4,000,000,000,000"]
    assert 50 < widths[0] < label[0] - float(bars[0].get("x"))


def test_charts_need_nothing_that_a_browser_lacks():
    program = """
import sys
sys.modules["matplotlib"] = None
from ttt_edu import Nim
from ttt_edu.drawing import cost_chart, learning_chart, line_chart
line_chart([1], {"a": [1]}, x_label="x", y_label="y")
learning_chart(Nim(2), {"a": {}}, episodes=10)
cost_chart({"a": (1, 1)})
assert "numpy" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)
