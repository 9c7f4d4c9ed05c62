"""What the two ways of stopping code have in common."""

import sys
from collections.abc import Iterator
from types import FrameType

SECONDS_BETWEEN_LOOKS = 0.02
SECONDS_TO_CLEAN_UP = 0.25


class OutOfTime(BaseException):
    """Not an Exception, so that `except Exception` in the timed code does not swallow it."""


def open_calls() -> Iterator[FrameType]:
    frame: FrameType | None = sys._getframe(1)
    while frame is not None:
        yield frame
        frame = frame.f_back
