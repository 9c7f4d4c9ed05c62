"""A chart's axis: which round numbers to label, and where any number falls along it.

Numbers are Decimals, so that ticks are exact and a game tree of 250 ** 150 leaves has a place.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import chain, count, pairwise
from math import ceil, floor, log10
from typing import Any

from ttt_edu._display import svg

_MOST_TICKS = 10


def as_number(value: Any) -> Decimal | None:
    """Return any kind of number without its rounding noise, or None for None, NaN and infinity."""
    if value is None:
        return None
    number = Decimal(f"{Decimal(value) if isinstance(value, int) else float(value):.14g}")
    return number if number.is_finite() else None


class Scale:
    """An axis `length` px long that covers `values`, with the finest ticks whose labels fit."""

    def __init__(self, values: Sequence[Decimal], length: float, log: bool, across: bool) -> None:
        self._length, self._log = length, log
        distinct = sorted(set(values)) or [Decimal(1)]
        for ticks in _log_ticks(distinct, across) if log else _linear_ticks(distinct):
            self.ticks, self.labels = ticks, _labels(ticks)
            self._sizes = sorted({abs(tick) for tick in ticks} - {0})
            reaches = [svg.text_width(label) / 2 + 6 if across else 12 for label in self.labels]
            self._inset = max(reaches[0], reaches[-1])
            neighbours = pairwise(zip(map(self, ticks), reaches, strict=True))
            fits = all(a + right <= b - left for (a, right), (b, left) in neighbours)
            if len(ticks) <= 3 or (len(ticks) <= _MOST_TICKS and fits):
                break

    def __call__(self, value: Decimal) -> float:
        """The distance of `value` from the start of the axis."""
        low, at, high = map(self._stretch, (self.ticks[0], value, self.ticks[-1]))
        return self._inset + (self._length - 2 * self._inset) * float((at - low) / (high - low))

    def _stretch(self, value: Decimal) -> Decimal:
        if not (self._log and value):
            return value
        # Zero has no logarithm. It stands one tick before the least, and negatives mirror in it.
        least, following, *_ = *self._sizes, self._sizes[0] * 10
        return Decimal(_log(abs(value) / least) + _log(following / least)).copy_sign(value)


def _linear_ticks(values: list[Decimal]) -> Iterator[list[Decimal]]:
    """Yield ever coarser ticks, in steps of 1, 2 or 5 times a power of ten."""
    low, high = values[0], values[-1]
    if low == high:
        low, high = low - _ten_to(low.adjusted()), high + _ten_to(low.adjusted())
    finest = (high - low).adjusted() - 1
    is_whole = all(value == int(value) for value in values)
    for power in count(max(0, finest) if is_whole else finest):
        for step in (digit * _ten_to(power) for digit in (1, 2, 5)):
            yield [step * n for n in range(floor(low / step), ceil(high / step) + 1)]


def _log_ticks(values: list[Decimal], across: bool) -> Iterator[list[Decimal]]:
    """Yield ever coarser ticks: 1, 2, 5, 10, then 1, 10, 100, then 1, 100, 10,000 and so on."""
    if len(values) == 1:
        values = sorted([values[0] / 10, values[0] * 10]) if values[0] else [*values, Decimal(1)]
    elif across and 3 < len(values) <= 8:  # Powers of ten would leave most points unlabelled.
        yield values
    low, high = values[0], values[-1]
    if 0 < low < high < 3 * low:
        yield from _linear_ticks(values)
    powers = [value.adjusted() for value in values if value]
    strides = (digit * 10**power for power in count() for digit in (1, 2, 3, 5))
    for digits, stride in chain([([1, 2, 5], 1)], (([1], stride) for stride in strides)):
        used = range(min(powers) // stride * stride, max(powers) + stride + 1, stride)
        sizes = [digit * _ten_to(power) for power in used for digit in digits]
        ticks = [*(-size for size in reversed(sizes)), Decimal(0), *sizes]
        yield ticks[bisect_right(ticks, low) - 1 : bisect_left(ticks, high) + 1]


def _labels(ticks: list[Decimal]) -> list[str]:
    form = ",f" if all(-7 < tick.adjusted() < 10 for tick in ticks if tick) else "e"
    written = (format(tick.normalize(), form) if tick else "0" for tick in ticks)
    return [label.replace("+", "").replace("-", "−") for label in written]


def _ten_to(power: int) -> Decimal:
    return Decimal(10) ** power


def _log(number: Decimal) -> float:
    return number.adjusted() + log10(number.scaleb(-number.adjusted()))
