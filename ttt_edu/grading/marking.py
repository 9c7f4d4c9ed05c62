"""One student's marks."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from ttt_edu.grading.arranging import Step, answers_to, arrange
from ttt_edu.grading.exercises import Exercise, ExerciseSet, identify
from ttt_edu.grading.files import File
from ttt_edu.grading.notebooks import Cell, heading, is_notebook, read_cells
from ttt_edu.grading.running import Outcome, Run
from ttt_edu.grading.submissions import Submission

MAX_CELLS = 1_000
_MOST_LISTED = 5

# Takes the file's name, its steps and the files to put beside it.
RunNotebook = Callable[[str, Sequence[Step], Mapping[str, bytes]], Run]


@dataclass(frozen=True)
class MarkedNotebook:
    """A notebook that has been run."""

    file: str
    cells: list[Cell]
    run: Run
    given: Collection[str] = ()  # The text of the cells that were handed out.
    is_untouched: bool = False

    @property
    def mark(self) -> float:
        return sum(outcome.mark for outcome in self.run.outcomes.values())

    def answer(self, exercise: Exercise) -> str:
        cells = answers_to(exercise, self.cells)
        if cells and not exercise.test:  # A written answer often runs on into new cells.
            below = self.cells[cells[-1].number :]
            cells += takewhile(
                lambda cell: not cell.grade_id and cell.text not in self.given, below
            )
        return "\n\n".join(cell.source for cell in cells)


@dataclass
class Student:
    name: str
    notebooks: dict[ExerciseSet, MarkedNotebook] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    id: str = ""
    fates: list[tuple[str, str]] = field(default_factory=list)  # Each file, and what became of it.
    doubts: list[str] = field(
        default_factory=list
    )  # These name classmates, so only the teacher sees them.
    is_waiting: bool = False  # Grading was stopped before their turn.


@dataclass(frozen=True)
class Marker:
    """Marks the `wanted` among the `sets`. A lesson, known by its heading, answers none."""

    sets: Sequence[ExerciseSet]
    wanted: Collection[ExerciseSet]
    run: RunNotebook
    lessons: Collection[str] = ()

    def mark(self, submission: Submission) -> Student:
        """Whatever is wrong with a file is a note."""
        student = Student(submission.name, id=submission.id, doubts=submission.notes)
        marked: dict[ExerciseSet, list[MarkedNotebook]] = defaultdict(list)
        ungraded: dict[str, list[str]] = defaultdict(list)
        for file in submission.files:
            try:
                cells, sets = self._read(file)
                for each in sets:
                    notebook, notes = mark_notebook(file.name, cells, each, self.run)
                    marked[each].append(notebook)
                    student.notes += [f"{file.name}: {note}" for note in notes]
            except (
                OSError,
                NotYetRun,
            ):  # This is no fault of the student's, and must cost no mark.
                raise
            except Exception as error:  # One submission must never end the whole class's grading.
                ungraded[str(error)].append(file.name)
        for exercise_set, notebooks in marked.items():
            _keep_best(student, exercise_set, notebooks)
        for reason, names in ungraded.items():
            student.notes.append(f"{_listed(names)}: Not graded. {reason}")
            student.fates += [(name, f"Not graded. {reason}") for name in names]
        if not marked:
            student.notes.append("No exercise notebook was marked.")
        return student

    def _read(self, file: File) -> tuple[list[Cell], list[ExerciseSet]]:
        if not is_notebook(file):
            raise ValueError(file.problem or "It is not a Jupyter notebook.")
        cells = read_cells(file.read())
        if len(cells) > MAX_CELLS:
            raise ValueError(f"It has over {MAX_CELLS:,} cells.")
        if _has_markers(cells) and any(map(_is_explanation, cells)):
            raise ValueError("It is a solution notebook, with its markers and explanations.")
        if heading(cells) in self.lessons and not any(cell.grade_id for cell in cells):
            raise ValueError("It is a lesson.")
        if not (sets := identify(cells, self.sets, file.parts[-1])):
            raise ValueError("It holds no exercise, or it is not clear which set it answers.")
        if not (wanted := [each for each in sets if each in self.wanted]):
            raise ValueError(f"It answers {sets[0].title}, which --only leaves out.")
        return cells, wanted


class NotYetRun(Exception):
    """A `RunNotebook` raises this to leave a student for later."""


def waiting(submission: Submission) -> Student:
    fates = [(file.name, "Not marked yet") for file in submission.files]
    return Student(submission.name, id=submission.id, fates=fates, is_waiting=True)


def mark_notebook(
    file: str, cells: list[Cell], exercise_set: ExerciseSet, run_notebook: RunNotebook
) -> tuple[MarkedNotebook, list[str]]:
    steps, notes = arrange(cells, exercise_set)
    if _has_markers(cells):
        notes.append("It has the markers of a solution notebook.")
    if _has_other_questions(cells, exercise_set):
        notes.append(f"It has questions that are not in {exercise_set.title}. See --exercises.")
    is_untouched = exercise_set.is_untouched(cells)
    # Students who hand in the whole course have many of these. With no name, one run serves all.
    run = run_notebook("" if is_untouched else file, steps, exercise_set.files)
    notes += run.notes + _notes_on_errors(run)
    ran = [step for step in steps if isinstance(step, Cell) and step.number]
    for exercise in exercise_set.exercises:
        if not exercise.test:
            run.outcomes[exercise.name] = Outcome(False, "", "Your teacher marks this answer.")
        elif not (outcome := run.outcomes.setdefault(exercise.name, Outcome())).passed:
            notes += _notes_on_failure(exercise, outcome, ran)
    as_run = {cell.number: cell for cell in ran}
    given = exercise_set.prose | {each.cell.text for each in exercise_set.given}
    cells = [as_run.get(cell.number, cell) for cell in cells]
    notebook = MarkedNotebook(file, cells, run, given, is_untouched)
    return notebook, list(dict.fromkeys(notes))


def _has_markers(cells: Sequence[Cell]) -> bool:
    return any("### BEGIN SOLUTION" in cell.source for cell in cells)


def _has_other_questions(cells: Sequence[Cell], exercise_set: ExerciseSet) -> bool:
    """As when a teacher has added to one of our notebooks, and marks against ours."""
    known = [each.cell for each in exercise_set.given]
    known += [cell for each in exercise_set.exercises for cell in (each.check, *each.answers)]
    ids, texts = {cell.grade_id for cell in known}, {cell.text for cell in known}
    return any(
        cell.is_graded and cell.grade_id not in ids and cell.text not in texts for cell in cells
    )


def _is_explanation(cell: Cell) -> bool:
    return cell.grade_id.startswith("explanation-") or "BEGIN MARK SCHEME" in cell.source


def _listed(names: list[str]) -> str:
    if len(names) <= 2 * _MOST_LISTED:
        return ", ".join(names)
    return f"{', '.join(names[:_MOST_LISTED])} and {len(names) - _MOST_LISTED} more files"


def _notes_on_errors(run: Run) -> list[str]:
    notes = []
    for number, error in run.errors:
        if error.startswith("SystemExit"):
            notes.append(f"Cell {number} calls exit() or quit(). That was ignored.")
        elif not error.startswith("NotImplementedError"):
            notes.append(f"Cell {number} raised {error.splitlines()[0][:150].rstrip('.')}.")
    if len(notes) > 2 * _MOST_LISTED:
        notes[_MOST_LISTED:] = [f"{len(notes) - _MOST_LISTED} more cells raised errors."]
    return notes


def _notes_on_failure(exercise: Exercise, outcome: Outcome, cells: list[Cell]) -> list[str]:
    """Point the teacher to whatever suggests an accident rather than a wrong answer."""
    notes = []
    if outcome.mistake == "never-finishes":
        notes.append(f"The answer to {exercise.name} does not finish.")
    answers = answers_to(exercise, cells)
    for name in sorted(exercise.names):
        if len(places := [str(cell.number) for cell in answers if name in cell.defines]) > 1:
            notes.append(f"{name} is defined more than once, in cells {', '.join(places)}.")
    untouched = {cell.text for cell in exercise.answers}
    if outcome.mistake == "not-attempted":
        notes += [
            f"Cell {cell.number} was worked on, but still raises NotImplementedError."
            for cell in answers
            if cell.grade_id and cell.text not in untouched and "NotImplementedError" in cell.uses
        ]
    return notes


def _keep_best(student: Student, exercise_set: ExerciseSet, marked: list[MarkedNotebook]) -> None:
    best, *others = sorted(marked, key=lambda each: (-each.mark, each.is_untouched))
    student.notebooks[exercise_set] = best
    student.fates.append((best.file, f"Marked as {exercise_set.title}"))
    for other in others:
        student.fates.append((other.file, f"Set aside for {best.file}"))
        student.notes.append(
            f"{other.file}: Set aside for {best.file}, which did no worse. It earned "
            f"{other.mark:g}. If these are two students' files, give each student a folder."
        )
