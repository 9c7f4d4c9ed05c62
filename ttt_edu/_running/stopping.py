"""Stopping code that runs too long, even if it catches every exception."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from time import monotonic

from ttt_edu._running import browser, threadless, watcher


def time_limit(seconds: float) -> AbstractContextManager[None]:
    """Raise OutOfTime inside the block once it has run for `seconds`."""
    deadline = monotonic() + seconds
    return stop_when(lambda: monotonic() > deadline)


def stop_when(is_late: Callable[[], bool]) -> AbstractContextManager[None]:
    """Raise OutOfTime inside the block once `is_late()`, which is asked many times a second.

    Signals would not do: Windows has no alarm, and widget callbacks may run off the main thread.
    A single long call into C is stopped only when it returns.
    """
    return threadless.stop_when(is_late) if browser.IN_BROWSER else watcher.stop_when(is_late)
