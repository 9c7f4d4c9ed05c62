"""The site's Python: Pyodide, the wheels that it loads, and the settings that say so."""

import hashlib
import json
import tarfile
from importlib.metadata import version
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from ttt_edu.site.downloads import PYODIDE

FOLDER = "static/pyodide"
EXTENSIONS = ("jupyterlite_pyodide_kernel", "jupyterlab_widgets", "anywidget")

_PACKAGE = Path(__file__).parent.parent
_RUNTIME = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip")
_LOCK = "pyodide-lock.json"
_ON_FIRST_IMPORT = ("graphviz", "networkx", "numpy")
# _course holds the solutions, and the rest needs an operating system.
_NOT_FOR_BROWSERS = {"_course", "__main__.py", "cli", "grading", "site"}
_START = "ttt_edu/site/kernel_start.py"


def kernel_files(downloaded: Path) -> tuple[dict[str, bytes], dict[str, object]]:
    """The files that go in FOLDER, and the kernel's settings."""
    with tarfile.open(downloaded / PYODIDE) as archive:
        files = {name: _member(archive, f"package/{name}") for name in (*_RUNTIME, _LOCK)}
    lock = json.loads(files[_LOCK])
    wheels = _wheels(downloaded)
    later = {_name(file): file for file in wheels if _name(file) in _ON_FIRST_IMPORT}
    # Pyodide installs from its lock file several times faster than the kernel's own pip would.
    at_start = {_name(file): file for file in wheels if _name(file) not in later}
    lock["packages"] = {name: _entry(name, file, wheels[file]) for name, file in at_start.items()}
    files |= {**wheels, _LOCK: json.dumps(lock).encode()}
    python = lock["info"]["python"].rpartition(".")[0]
    return files, {
        "pyodideUrl": f"./{FOLDER}/pyodide.mjs",
        "loadPyodideOptions": {
            "lockFileURL": f"{FOLDER}/{_LOCK}?{fingerprint(files[_LOCK])}",
            "packages": list(at_start),
            "env": {
                "PYTHONSTARTUP": f"/lib/python{python}/site-packages/{_START}",
                "TTT_EDU_WHEELS": json.dumps(later),
            },
        },
    }


def fingerprint(content: bytes) -> str:
    """Put in an address, this keeps a browser from using its copy from an earlier build."""
    return hashlib.sha256(content).hexdigest()[:12]


def _wheels(downloaded: Path) -> dict[str, bytes]:
    wheels = {file.name: file.read_bytes() for file in sorted(downloaded.glob("*.whl"))}
    del wheels[next(name for name in wheels if name.startswith("jupyterlab_widgets"))]
    extension = wheels.pop(next(name for name in wheels if name.startswith("jupyterlite")))
    with ZipFile(BytesIO(extension)) as archive:  # The kernel's Python is inside its extension.
        for path in map(Path, archive.namelist()):
            if path.match("pypi/*.whl") and not path.name.startswith("widgetsnbextension"):
                wheels[path.name] = archive.read(path.as_posix())
    # The kernel insists on jedi, which is 5 MB. Tab completes well enough without it.
    return wheels | _wheel("jedi", "0", {}) | _wheel("ttt_edu", version("ttt-edu"), _our_files())


def _our_files() -> dict[str, bytes]:
    files = {
        file.relative_to(_PACKAGE.parent).as_posix(): file
        for file in sorted(_PACKAGE.rglob("*"))
        if file.suffix in (".py", ".js", ".css", ".html")
        and file.relative_to(_PACKAGE).parts[0] not in _NOT_FOR_BROWSERS
    }
    files[_START] = _PACKAGE.parent / _START
    return {name: file.read_bytes() for name, file in files.items()}


def _wheel(name: str, release: str, files: dict[str, bytes]) -> dict[str, bytes]:
    metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {release}\n"
    files = {**files, f"{name}-{release}.dist-info/METADATA": metadata.encode()}
    with ZipFile(buffer := BytesIO(), "w") as archive:
        for path, content in files.items():
            archive.writestr(ZipInfo(path), content, ZIP_DEFLATED)  # Undated, so builds agree.
    content = buffer.getvalue()
    return {f"{name}-{release}-0{fingerprint(content)}-py3-none-any.whl": content}


def _name(wheel: str) -> str:
    return wheel.partition("-")[0].replace("_", "-")


def _entry(name: str, file: str, content: bytes) -> dict[str, object]:
    return {
        "name": name,
        "version": file.split("-")[1],
        "file_name": file,
        "sha256": hashlib.sha256(content).hexdigest(),
        "install_dir": "site",
        "package_type": "package",
        "imports": [],
        "depends": [],
    }


def _member(archive: tarfile.TarFile, name: str) -> bytes:
    file = archive.extractfile(name)
    assert file is not None
    return file.read()
