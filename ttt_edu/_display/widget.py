"""What all the widgets share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from uuid import uuid4

import anywidget
import traitlets
from IPython.core.getipython import get_ipython

from ttt_edu._display import interrupts
from ttt_edu._display.picture import Picture
from ttt_edu._running import Failure, OutOfTime, explained, time_limit

_PACKAGE = Path(__file__).parent.parent


def bundle(*names: str) -> str:
    """Join files of the package. A widget's module can't import others without a server."""
    return "\n".join((_PACKAGE / name).read_text(encoding="utf-8") for name in names)


def script(*names: str) -> str:
    """Join a widget's scripts, after those that every widget needs."""
    return bundle(
        "_display/keys.js", "_display/memory.js", "_display/python.js", "_display/common.js", *names
    )


class Widget(anywidget.AnyWidget):
    """Python publishes `view` for the browser to paint, and the browser sends back actions.

    The message {"action": "undo", ...} calls `on_undo(...)`. What only the browser knows, such
    as a stepper's place, it keeps under the widget's `identity`.
    """

    view: "traitlets.Dict[str, Any]" = traitlets.Dict().tag(sync=True)
    error = traitlets.Unicode().tag(sync=True)
    identity = traitlets.Unicode().tag(sync=True)
    # ipywidgets 7, which Colab has, would show the widget by this method, and so without its still.
    _ipython_display_ = None

    def __init__(self) -> None:
        super().__init__(identity=uuid4().hex)
        self.on_msg(self._receive)

    def still(self) -> Picture:
        """The picture that stands for the widget in a saved notebook."""
        raise NotImplementedError

    @contextmanager
    def showing_errors(self) -> Iterator[None]:
        """Show an exception inside the widget. One raised in a callback would show nowhere."""
        try:
            yield
        except KeyboardInterrupt:
            interrupts.note()
            self.error = "Interrupted."
        except (Exception, SystemExit) as error:
            self.error = explained(error)

    @contextmanager
    def stopping_after(self, seconds: float, advice: str) -> Iterator[None]:
        """Leave the block if it runs too long, and show the line that it had reached."""
        try:
            with time_limit(seconds):
                yield
        except OutOfTime as error:
            self.error = str(Failure.of(error, f"Stopped after {seconds} seconds. {advice}"))

    def _receive(self, _widget: object, message: dict[str, Any], _buffers: object) -> None:
        self.send("heard")
        self.error = ""
        arguments = dict(message)
        with self.showing_errors():
            getattr(self, f"on_{arguments.pop('action')}")(**arguments)

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict[str, object], dict[str, object]]:
        data, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        if view := data.get("application/vnd.jupyter.widget-view+json"):
            view["ttt_edu_kernel"] = _kernel_identity()
        still = self.still()
        return {**data, "text/html": still._repr_html_(), "text/plain": still.alt}, metadata

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"


def _kernel_identity() -> str:
    """The name on this kernel's messages. By it, reopening.py tells whether a widget is alive."""
    kernel = getattr(get_ipython(), "kernel", None)
    session = getattr(kernel, "session", None)
    return str(getattr(session, "session", ""))
