"""The files that a student finds in the site: the course, and what the teacher adds."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import nbformat

MOST_FILES, MOST_BYTES = 2_000, 200_000_000

_ANSWERS = re.compile(rb"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)")


def added_files(paths: Sequence[Path]) -> dict[str, bytes]:
    """Each file under its own name, and each folder's files under the folder's."""
    files: dict[str, bytes] = {}
    room = MOST_BYTES
    for path in paths:
        if not path.exists():
            raise ValueError(f"There is no {path}. Give --add a notebook, a file or a folder.")
        found = [path] if path.is_file() else _files_in(path)
        before = len(files)
        for file in found:
            name = Path(path.resolve().name, file.relative_to(path)).as_posix()
            if name in files:
                raise ValueError(f"Two of the added files would be {name}. Rename one.")
            room -= file.stat().st_size
            if room < 0 or len(files) == MOST_FILES:
                raise ValueError(
                    f"A site takes {MOST_FILES:,} added files, and {MOST_BYTES // 10**6} MB. "
                    f"Add only the part of {path} that students need."
                )
            files[name] = _checked(file)
        if len(files) == before:
            raise ValueError(f"{path} holds no files to add. Hidden files and links are left out.")
    return files


def refuse_answers(files: dict[str, bytes]) -> None:
    """Raise an error if a file holds what `ttt-edu handout` would have taken out."""
    for name, content in files.items():
        cells = json.loads(content)["cells"] if name.endswith(".ipynb") else []
        if _ANSWERS.search(content) or any(map(_is_answer, cells)):
            raise ValueError(
                f"{name} holds solutions or hidden tests, and anyone could read it in the site. "
                "Add the students' copy that `ttt-edu handout` makes."
            )


def _is_answer(cell: nbformat.NotebookNode) -> bool:
    marks = cell["metadata"].get("nbgrader") or {}
    # nbgrader gives a cell its checksum when it takes the answer out.
    is_solved = marks.get("solution") and "checksum" not in marks
    return is_solved or "explanation" in cell["metadata"].get("tags", [])


def _files_in(folder: Path) -> Iterator[Path]:
    for child in sorted(folder.iterdir()):
        # A link may lead to something that was never meant to be published.
        if child.name.startswith(".") or child.name == "__pycache__" or child.is_symlink():
            continue
        yield from _files_in(child) if child.is_dir() else [child]


def _checked(file: Path) -> bytes:
    """A notebook is written again, since the site can open only clean, current JSON."""
    if file.suffix != ".ipynb":
        return file.read_bytes()
    try:
        notebook = nbformat.reads(file.read_text("utf-8-sig"), as_version=4)  # type: ignore[no-untyped-call]
        return str(nbformat.writes(notebook)).encode()  # type: ignore[no-untyped-call]
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise ValueError(f"{file} is not a notebook. Open it in JupyterLab and save it.") from error
