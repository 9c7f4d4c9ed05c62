"""What grading writes: a page for each student, the marks and the class's summary."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from ttt_edu.grading.exercises import Exercise, ExerciseSet
from ttt_edu.grading.marking import Student
from ttt_edu.grading.pages import feedback_page, page
from ttt_edu.grading.saved_work import digest
from ttt_edu.grading.spreadsheets import Row, Total, write_csv, write_workbook
from ttt_edu.grading.submissions import Class
from ttt_edu.grading.typed_marks import TOTAL, Place, TypedMark, as_written

_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)
_LONGEST_ANSWER = 20_000


@dataclass(frozen=True)
class _Entry:
    name: str
    id: str
    # These two are keyed by a column's heading. A mark that is still to be given is None.
    marks: dict[str, float | None]
    answers: dict[str, str]  # A digest of each.
    notes: str
    page: str  # There is none if grading was stopped before their turn.


class Results:
    """Each page is written at once and only the marks are kept, so memory stays flat."""

    def __init__(
        self,
        folder: Path,
        chosen: Collection[ExerciseSet] = (),
        typed: Mapping[Place, TypedMark] | None = None,
    ) -> None:
        """A mark that the teacher has `typed` takes the place of any other."""
        self.folder = folder
        self.waiting = 0
        self.notes: list[tuple[str, str]] = []
        self.fates: list[tuple[str, str, str]] = []
        self.worked_on: Counter[ExerciseSet] = Counter()  # By how many students.
        self._chosen, self._handed_in = set(chosen), set[ExerciseSet]()
        self._typed: dict[str, dict[str, TypedMark]] = defaultdict(dict)
        for (name, heading), mark in (typed or {}).items():
            self._typed[name][heading] = mark
        # Each student's name, file, words and mark.
        self._written: dict[Exercise, list[tuple[str, str, str, float | None]]] = defaultdict(list)
        self._entries: list[_Entry] = []
        # How many students made each mistake in each exercise. A pass counts under "".
        self._tally: dict[Exercise, Counter[str]] = defaultdict(Counter)
        self._examples: dict[tuple[Exercise, str], str] = {}
        (folder / "feedback").mkdir(parents=True, exist_ok=True)

    @property
    def sets(self) -> list[ExerciseSet]:
        """What totals are out of. A notebook that nobody touched was most likely not set."""
        counted = self._chosen or self.worked_on.keys() or self._handed_in
        return sorted(counted, key=lambda each: each.title)

    @property
    def columns(self) -> dict[str, Exercise]:
        return {_heading(each, one): one for each in self.sets for one in each.exercises}

    @property
    def answers_to_mark(self) -> int:
        columns = self.columns
        return sum(len(_unmarked(entry, columns)) for entry in self._entries)

    def add(self, student: Student) -> None:
        typed = self._typed[student.name]
        marks: dict[str, float | None] = {}
        answers, notes = {}, student.doubts + student.notes
        by_teacher: dict[Exercise, float] = {}
        for exercise_set, notebook in student.notebooks.items():
            self._handed_in.add(exercise_set)
            if not notebook.is_untouched or any(
                _heading(exercise_set, exercise) in typed for exercise in exercise_set.exercises
            ):
                self.worked_on[exercise_set] += 1
            for exercise in exercise_set.exercises:
                heading, answer = _heading(exercise_set, exercise), notebook.answer(exercise)
                answers[heading] = digest(answer.encode())
                if heading in typed:
                    by_teacher[exercise] = typed[heading].mark
                    notes += _notes_on_typed(exercise, typed[heading], answers[heading])
                if exercise.test:
                    outcome = notebook.run.outcomes[exercise.name]
                    marks[heading] = outcome.mark
                    self._tally[exercise][outcome.mistake] += 1
                    self._examples.setdefault((exercise, outcome.mistake), outcome.gist)
                else:
                    marks[heading] = None
                    words, mark = answer[:_LONGEST_ANSWER], by_teacher.get(exercise)
                    self._written[exercise].append((student.name, notebook.file, words, mark))
        marks |= {heading: each.mark for heading, each in typed.items()}
        if student.is_waiting:
            self.waiting += 1
            remarks, file = "Not marked yet.", ""
        else:
            remarks, file = " ".join(notes), self._unused_page(student.name)
            (self.folder / file).write_bytes(feedback_page(student, by_teacher))
        self._entries.append(_Entry(student.name, student.id, marks, answers, remarks, file))
        self.notes += [(student.name, note) for note in notes]
        self.fates += [(name, student.name, fate) for name, fate in student.fates]

    def finish(self, handed_in: Class) -> None:
        columns, names = self.columns, {entry.name for entry in self._entries}
        for name, typed in self._typed.items():
            for heading in typed:
                if name not in names or heading not in columns:
                    raise ValueError(
                        f"You typed a mark for {name!r} under {heading!r} in marks.xlsx, but the "
                        "work is no longer among the submissions. Put it back under its old "
                        "name, or clear that cell."
                    )
        rows = self._rows(columns)
        write_csv(self.folder / "marks.csv", rows)
        write_workbook(self.folder / "marks.xlsx", rows, self._as_written(rows, columns))
        self._write_summary(columns, handed_in)

    def _unused_page(self, name: str) -> str:
        stem = re.sub(r"[^\w-]+", "_", name).strip("_-")[:50] or "student"
        if _WINDOWS_DEVICE.fullmatch(stem):
            stem += "_"
        # On many disks, Ada.html and ada.html are one file.
        taken = {entry.page.casefold() for entry in self._entries}
        file, copies = f"feedback/{stem}.html", 1
        while file.casefold() in taken:
            copies += 1
            file = f"feedback/{stem}-{copies}.html"
        return file

    def _rows(self, columns: dict[str, Exercise]) -> list[Row]:
        out_of = sum(exercise.points for exercise in columns.values())
        has_written = not all(exercise.test for exercise in columns.values())
        first = ["student", "id", TOTAL, "out of"]
        last = ["to mark", "notes", "feedback"] if has_written else ["notes", "feedback"]
        rows: list[Row] = [[*first, *columns, *last]]
        for entry in self._entries:
            marks = [entry.marks.get(heading) for heading in columns]
            total = None
            if entry.page and columns:
                total = Total(sum(filter(None, marks)), range(len(first), len(first) + len(marks)))
            ending: Row = [entry.notes, entry.page]
            if has_written:
                ending = [sum(each.points for each in _unmarked(entry, columns)), *ending]
            rows.append([entry.name, entry.id, total, out_of, *marks, *ending])
        return rows

    def _as_written(self, rows: list[Row], columns: dict[str, Exercise]) -> Iterator[str]:
        for entry, row in zip(self._entries, rows[1:], strict=True):
            for heading, value in zip(map(str, rows[0]), row, strict=True):
                shown = value.value if isinstance(value, Total) else value
                answer = entry.answers.get(heading, "") if heading in columns else None
                typed = self._typed[entry.name].get(heading)
                yield as_written((entry.name, heading), shown, answer, typed)

    def _write_summary(self, columns: dict[str, Exercise], handed_in: Class) -> None:
        tested = {label: exercise for label, exercise in columns.items() if exercise.test}
        totals = [
            sum(entry.marks.get(label) or 0 for label in tested)
            for entry in self._entries
            if entry.page
        ]
        mistakes = [
            (count, mistake, label, self._examples[exercise, mistake])
            for label, exercise in tested.items()
            for mistake, count in self._tally[exercise].items()
            if mistake not in ("", "not-attempted")
        ]
        mistakes.sort(key=lambda row: -row[0])
        passes = []
        for label, exercise in tested.items():
            tally = self._tally[exercise]
            passed, untried = tally[""], tally["not-attempted"]
            passes.append((label, passed, tally.total() - passed - untried, untried))
        files = [*self.fates, *((name, "", f"Skipped. {why}") for name, why in handed_in.skipped)]
        summary = page(
            "summary.html",
            "Class summary",
            students=len(self._entries),
            waiting=self.waiting,
            mean=sum(totals) / max(len(totals), 1),
            out_of=sum(exercise.points for exercise in tested.values()),
            mistakes=mistakes,
            passes=passes,
            class_notes=handed_in.notes,
            notes=self.notes,
            written=[
                (label, each, self._written[each])
                for label, each in columns.items()
                if not each.test
            ],
            files=sorted(files),
            handed_in=len({name for name, _, _ in files}),
            marked=len({name for name, _, fate in files if fate.startswith("Marked")}),
        )
        (self.folder / "summary.html").write_bytes(summary)


def _heading(exercise_set: ExerciseSet, exercise: Exercise) -> str:
    return f"{exercise_set.title}: {exercise.name}"


def _unmarked(entry: _Entry, columns: dict[str, Exercise]) -> list[Exercise]:
    return [each for heading, each in columns.items() if entry.marks.get(heading, 0) is None]


def _notes_on_typed(exercise: Exercise, typed: TypedMark, answer: str) -> Iterator[str]:
    mark = f"The {typed.mark:g} that you typed for {exercise.name}"
    if typed.answer != answer:
        yield f"{mark} still counts, but the answer has changed since."
    if not 0 <= typed.mark <= exercise.points:
        yield f"{mark} counts, though it is out of {exercise.points:g}."
