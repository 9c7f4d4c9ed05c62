"""Running code that may be slow or wrong: progress, time limits and where it failed."""

from ttt_edu._running.failures import Failure, explained, function_name
from ttt_edu._running.out_of_time import OutOfTime
from ttt_edu._running.progress import ProgressBar, progress_bar
from ttt_edu._running.stopping import stop_when, time_limit

__all__ = [
    "Failure",
    "OutOfTime",
    "ProgressBar",
    "explained",
    "function_name",
    "progress_bar",
    "stop_when",
    "time_limit",
]
