"""Run by each kernel of the site as it starts: fetch a heavy package when it is first imported."""

import sys
from importlib.machinery import ModuleSpec


class _Fetcher:
    """It runs among the student's variables, so it imports what it needs where it needs it."""

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        import json
        import os
        from importlib.machinery import PathFinder

        if name in ("fontTools", "matplotlib", "numba", "PIL", "pygraphviz"):
            raise ModuleNotFoundError(
                f"This needs {name}, which is not in the course's site. Install the course on "
                "a computer to use it. Here, pictures can be saved as .svg.",
                name=name,
            )
        if wheel := json.loads(os.environ["TTT_EDU_WHEELS"]).get(name):
            self._install(name, wheel)
            PathFinder.invalidate_caches()
            return PathFinder.find_spec(name)
        return None

    def _install(self, name: str, wheel: str) -> None:
        from io import BytesIO
        from site import getsitepackages
        from zipfile import ZipFile

        from js import XMLHttpRequest
        from pyodide.ffi import JsException
        from pyodide_js import lockfileBaseUrl

        request = XMLHttpRequest.new()
        request.open("GET", lockfileBaseUrl + wheel, False)  # An import can't await.
        request.responseType = "arraybuffer"
        advice = f"{name} could not be fetched. Check your connection, and run the cell again."
        try:
            request.send()
        except JsException as error:
            raise ImportError(advice) from error
        if request.status != 200:
            raise ImportError(advice)
        with ZipFile(BytesIO(request.response.to_bytes())) as archive:
            archive.extractall(getsitepackages()[0])


def _start() -> None:
    from IPython.core.getipython import get_ipython

    if shell := get_ipython():
        shell.Completer.use_jedi = False
    # Looking in the notebook's folder is slow here, so imports try it last.
    sys.path.sort(key=lambda folder: folder == "")
    sys.meta_path.append(_Fetcher())


if __name__ == "__main__":
    _start()
