"""What a teacher's notebook asks for, and which of them a student's notebook answers."""

import ast
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from nbformat import NotebookNode

from ttt_edu.grading import handout
from ttt_edu.grading.files import MAX_BYTES
from ttt_edu.grading.handout import role
from ttt_edu.grading.notebooks import Cell

_RUN = re.compile(r"^[ \t]*%run +(?:-\w +)*(\S+)", re.MULTILINE)
_LOAD = "__import__('ttt_edu.grading.kernel').grading.kernel.load_file"


@dataclass(frozen=True, eq=False)
class Exercise:
    """A check or a test, or else an answer that the teacher marks, which has no `test`."""

    name: str
    points: float
    check: Cell  # As the students see it.
    answers: tuple[Cell, ...] = ()  # As they were handed out.
    names: frozenset[str] = frozenset()  # What the answers define.
    # The sources to run: first any that define the exercise, and last the check.
    test: tuple[str, ...] = ()
    hidden_test: tuple[str, ...] = ()  # The same with its hidden parts, if it has any.

    @property
    def answer_ids(self) -> set[str]:
        return {cell.grade_id for cell in self.answers} - {""}


@dataclass(frozen=True)
class Given:
    """Code that students were given, and `hidden` if the teacher's copy has more in it."""

    cell: Cell
    is_locked: bool = False
    hidden: str = ""


@dataclass(frozen=True, eq=False)
class ExerciseSet:
    """An exercise notebook. `files` are those beside it that it uses, as students get them."""

    title: str
    exercises: tuple[Exercise, ...]
    given: tuple[Given, ...] = ()
    prose: frozenset[str] = frozenset()
    files: Mapping[str, bytes] = field(default_factory=dict)

    @property
    def points(self) -> float:
        return sum(exercise.points for exercise in self.exercises)

    def is_untouched(self, cells: Sequence[Cell]) -> bool:
        """Whether these cells hold nothing but what was handed out."""
        code = [each.cell for each in self.given]
        code += [cell for each in self.exercises for cell in (each.check, *each.answers)]
        return {cell.text for cell in cells} <= {"", *self.prose, *(cell.text for cell in code)}


def read_exercise_set(path: Path) -> ExerciseSet:
    """Read a solved notebook or a students' copy. Any other notebook gives no exercises."""
    try:
        notebook = handout.read_notebook(path)
        if not any(map(_sets_work, notebook.cells)):
            return ExerciseSet(path.stem, ())
        if notebook.metadata.get(handout.HAD_HIDDEN_TESTS):
            raise ValueError(
                "It is a students' copy, without the hidden tests. Give the solved one."
            )
        return _exercise_set(handout.annotated(notebook, path.stem), path)
    except ValueError as error:
        raise ValueError(f"Can't use {path}. {error}") from error


def _sets_work(cell: NotebookNode) -> bool:
    signs = ("BEGIN SOLUTION", "BEGIN HIDDEN TESTS", "define_exercise(")
    return "nbgrader" in cell.metadata or any(sign in cell.source for sign in signs)


def _cell(node: NotebookNode, number: int) -> Cell:
    grade_id = (node.metadata.get("nbgrader") or {}).get("grade_id", "")
    return Cell(node.source, number, grade_id, node.cell_type == "code")


def _exercise_set(notebook: NotebookNode, path: Path) -> ExerciseSet:
    nodes = [node for node in notebook.cells if not handout.is_explanation(node)]
    # nbgrader gives checksums to the copy that it hands out.
    is_blank = any(role(node, "checksum") for node in nodes) and not any(
        re.search("BEGIN (SOLUTION|HIDDEN TESTS)", node.source) for node in nodes
    )
    blanks = nodes if is_blank else handout.student_copy(notebook).cells
    shown = [_cell(node, number) for number, node in enumerate(blanks, start=1)]
    whole = [_cell(node, number) for number, node in enumerate(nodes, start=1)]
    files = _Files(path.parent)
    exercises: list[Exercise] = []
    given: list[Given] = []
    answers: list[Cell] = []
    for node, cell, full in zip(nodes, shown, whole, strict=True):
        points = float((node.metadata.get("nbgrader") or {}).get("points") or 0)
        if role(node, "solution") and cell.is_code:
            answers.append(cell)
        if role(node, "task") or (role(node, "grade") and role(node, "solution")):
            if points:
                written = (cell,) if role(node, "solution") else ()
                exercises.append(Exercise(cell.grade_id, points, cell, written))
        elif role(node, "grade"):
            names = _answer_names(answers, whole, full, given)
            test = _test(cell, [each.cell for each in given], given, files, hidden=False)
            complete = [Cell(each.hidden or each.cell.source) for each in given]
            hidden = _test(full, complete, given, files, hidden=True)
            name = next(iter(full.checks), cell.grade_id)
            hidden = () if hidden == test else hidden
            exercises.append(Exercise(name, points, cell, tuple(answers), names, test, hidden))
            answers.clear()
        elif cell.is_code and not role(node, "solution"):
            hidden_source = full.source if full.source != cell.source else ""
            given.append(Given(cell, role(node, "locked"), hidden_source))
    prose = frozenset(cell.text for cell in shown if not cell.is_code)
    return ExerciseSet(path.stem, _named_apart(exercises), tuple(given), prose, files.public(shown))


def _answer_names(
    answers: list[Cell], whole: list[Cell], check: Cell, given: list[Given]
) -> frozenset[str]:
    solved = frozenset().union(*(whole[cell.number - 1].defines for cell in answers))
    asked = check.uses.union(*(cell.defines for cell in answers))
    if names := solved & asked or solved:
        return names
    # A second test of an earlier answer.
    earlier = frozenset().union(*(cell.defines for cell in whole[: check.number - 1]))
    return (check.uses & earlier).difference(check.defines, *(each.cell.defines for each in given))


def _test(
    check: Cell, cells: list[Cell], given: list[Given], files: "_Files", hidden: bool
) -> tuple[str, ...]:
    """The teacher's cases are defined again before each check, whatever the student did to them."""
    chosen, needed = [check], set(check.uses if "define_exercise" in check.uses else ())
    for cell, each in reversed(list(zip(cells, given, strict=True))):
        defines_cases = each.hidden or "define_exercise" in cell.uses or files.loads(cell, hidden)
        if defines_cases or cell.defines & needed:
            chosen.insert(0, cell)
            needed |= cell.uses
    sources: list[str] = []
    for cell in chosen:
        sources += files.loads(cell, hidden)
        # `load_file` has done what %run would, and from the teacher's copy of the file.
        sources.append(_RUN.sub("", cell.source) if files.loads(cell, hidden) else cell.source)
    return tuple(sources)


def _named_apart(exercises: list[Exercise]) -> tuple[Exercise, ...]:
    seen: Counter[str] = Counter()
    named = []
    for each in exercises:
        seen[each.name] += 1
        name = each.name if seen[each.name] == 1 else f"{each.name} ({seen[each.name]})"
        named.append(replace(each, name=name))
    return tuple(named)


class _Files:
    """The files beside a notebook that its code imports, runs or names."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def public(self, cells: Sequence[Cell]) -> dict[str, bytes]:
        found: dict[str, bytes] = {}
        for cell in cells:
            for name in self._named_by(cell, hidden=False, seen=set()):
                if name.endswith(".py"):
                    found[name] = self._source(name, hidden=False).encode()
                else:
                    found[name] = (self._folder / name).read_bytes()
        return found

    def loads(self, cell: Cell, hidden: bool) -> list[str]:
        """Code that loads the files of cases that the cell uses, without their being on disk."""
        public = set(self._named_by(cell, hidden=False, seen=set()))
        loads = []
        for name in self._named_by(cell, hidden, set()):
            if name.endswith(".py"):
                is_secret = name not in public or "BEGIN HIDDEN TESTS" in cell.source
                if is_secret or re.search("define_exercise|BEGIN HIDDEN", self._source(name, True)):
                    is_run = name in _RUN.findall(cell.source)
                    loads.append(f"{_LOAD}({name!r}, {self._source(name, hidden)!r}, {is_run})")
        return loads

    def _source(self, name: str, hidden: bool) -> str:
        source = (self._folder / name).read_text(encoding="utf-8-sig")
        return source if hidden else handout.without_hidden_tests(source, name)

    def _named_by(self, cell: Cell, hidden: bool, seen: set[str]) -> Iterator[str]:
        """Each file comes after those that it uses."""
        if not cell.is_code:
            return
        names = _RUN.findall(cell.source)
        for node in cell.nodes():
            match node:
                case ast.Import(aliases):
                    names += [f"{alias.name}.py" for alias in aliases]
                case ast.ImportFrom(module):
                    names.append(f"{module}.py")
                case ast.Constant(str(text)) if re.fullmatch(r"\w[\w -]{0,99}\.\w{1,9}", text):
                    names.append(text)
        for name in names:
            path = self._folder / name
            if name in seen or path.name != name or path.suffix == ".ipynb" or not path.is_file():
                continue
            if path.stat().st_size > MAX_BYTES:
                raise ValueError(f"It uses {name}, which is over {MAX_BYTES // 1_000_000} MB.")
            seen.add(name)
            if path.suffix == ".py":
                yield from self._named_by(Cell(self._source(name, hidden)), hidden, seen)
            yield name


def identify(
    cells: Sequence[Cell], sets: Sequence[ExerciseSet], file: str = ""
) -> list[ExerciseSet]:
    """Tell which sets these cells answer, since files get renamed. If unclear, name none."""
    ids, texts = {cell.grade_id for cell in cells} - {""}, {cell.text for cell in cells} - {""}
    checked = {name for cell in cells for name in cell.checks}
    defined = frozenset().union(*(cell.defines for cell in cells if cell.is_code))

    def kept(each: ExerciseSet) -> int:
        """How much of the notebook that was handed out is there."""
        return sum(
            len(ids & {exercise.check.grade_id, *exercise.answer_ids})
            + (exercise.check.text in texts or exercise.name in checked)
            for exercise in each.exercises
        )

    def answered(each: ExerciseSet) -> int:
        return sum(bool(exercise.names & defined) for exercise in each.exercises)

    def likeness(each: ExerciseSet) -> tuple[int, int, bool]:
        return kept(each) + answered(each), len(each.prose & texts), each.title in file

    best, *others = sorted(sets, key=likeness, reverse=True)
    if others and likeness(others[0]) == likeness(best):
        return []
    # One name, such as `minimax`, might be in any notebook at all.
    if not kept(best) and answered(best) < (2 if others and best.title not in file else 1):
        return []
    defined = defined.difference(*(exercise.names for exercise in best.exercises))
    also = [each for each in others if answered(each) > max(1, len(each.exercises) / 2)]
    return [best, *also]
