import ast
import re
import sys
from importlib import import_module

import pytest
from build_lessons import PROJECTS, ROOT, WIDGET_VIEW, build
from lesson_cells import printed, read

FOLDER = ROOT / "notebooks" / "projects"
each_project = pytest.mark.parametrize("path", PROJECTS, ids=lambda path: path.stem)


def imports(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom):
            yield from ((node.module or "", alias.name) for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from ((alias.name, None) for alias in node.names)


@each_project
@pytest.mark.slow
def test_it_runs_and_says_what_is_saved(path):
    assert printed(build(path)) == printed(read(path)), "Run tools/build_lessons.py."


@each_project
def test_it_reads_well_without_running(path):
    text = path.read_text("utf-8")
    assert len(text) < 1_000_000 and WIDGET_VIEW not in text and "<img src=" in text
    prose = "\n".join(cell.source for cell in read(path).cells if cell.cell_type == "markdown")
    links = re.findall(r"\]\(([^)#]+)", prose)
    assert links and [link for link in links if not (FOLDER / link).exists()] == []


def test_the_projects_use_public_names_only():
    sources = [file.read_text("utf-8") for file in FOLDER.glob("*.py")]
    sources += [c.source for path in PROJECTS for c in read(path).cells if c.cell_type == "code"]
    used = {each for source in sources for each in imports(source) if "ttt_edu" in each[0]}
    assert len(used) > 10
    assert [each for each in used if each[1] not in import_module(each[0]).__all__] == []


def test_the_package_never_imports_python_chess():
    for file in (ROOT / "ttt_edu").rglob("*.py"):
        assert not re.search(r"(import|from) chess\b", file.read_text("utf-8")), file


def test_without_python_chess_the_notebook_says_how_to_get_it(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "chess", None)
    monkeypatch.chdir(FOLDER)
    names = {}
    for cell in read(FOLDER / "chess.ipynb").cells:
        if cell.cell_type == "code":
            exec(cell.source, names)
    assert "--extra chess" in capsys.readouterr().out and "Chess" not in names
