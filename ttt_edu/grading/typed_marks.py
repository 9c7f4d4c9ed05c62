"""The marks that a teacher types into marks.xlsx, which last when the class is marked again.

A hidden sheet says what `grade` wrote in each cell, so whatever differs is the teacher's. It is in
the workbook itself because a spreadsheet that was left open may save an older one over the latest.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from openpyxl import Workbook, load_workbook
from openpyxl.cell import Cell

from ttt_edu.grading.saved_work import digest
from ttt_edu.grading.spreadsheets import HIDDEN_SHEET

TOTAL = "mark"  # The heading of the one column that holds formulas.

Place = tuple[str, str]  # A student's name, and a column's heading.


@dataclass(frozen=True)
class TypedMark:
    mark: float
    answer: str  # A digest of the answer for which it was typed.


def as_written(place: Place, value: object, answer: str | None, typed: TypedMark | None) -> str:
    """A line for the hidden sheet. Only the cell for a mark has an `answer`."""
    return json.dumps([*place, _digest_of(value), answer, typed and typed.answer])


def typed_marks(path: Path) -> dict[Place, TypedMark]:
    """Raise ValueError, naming the cell, for any other change, which a new workbook would lose."""
    try:
        book = load_workbook(path)
        lines = [json.loads(line) for (line,) in book[HIDDEN_SHEET].values]
        written = {(_plain(line[0]), _plain(line[1])): line for line in lines}
    except Exception as error:  # A damaged zip and damaged XML fail in ways of their own.
        raise ValueError("It is not the workbook that was written") from error
    typed = {}
    for name, heading, cell in _cells(book):
        if cell.comment:
            raise ValueError(f"Cell {cell.coordinate} has a comment")
        if cell.value is None or (heading == TOTAL and str(cell.value).startswith("=SUM(")):
            continue
        if (name, heading) not in written:
            raise ValueError(f"Cell {cell.coordinate} is in a row or column that you added")
        name, heading, value, answer, typed_for = written.pop((name, heading))
        if _digest_of(cell.value) == value:
            if typed_for is not None:
                typed[name, heading] = TypedMark(cell.value, typed_for)
        elif answer is None:
            raise ValueError(f"Cell {cell.coordinate} is not an exercise's mark")
        elif type(cell.value) not in (int, float):
            raise ValueError(f"Cell {cell.coordinate} is not a number")
        else:
            typed[name, heading] = TypedMark(cell.value, answer)
    return typed


def _cells(book: Workbook) -> Iterator[tuple[str, str, Cell]]:
    """Each cell with its student and its heading, since the teacher may have sorted the rows."""
    sheets = [each for each in book.worksheets if each.title != HIDDEN_SHEET]
    if len(sheets) != 1:
        raise ValueError("A sheet has been added or removed")
    headings, *rows = list(sheets[0].iter_rows()) or [()]
    for row in rows:
        for heading, cell in zip(headings, row, strict=True):
            yield _plain(row[0].value), _plain(heading.value), cell


def _digest_of(value: object) -> str:
    return digest(_plain(value).encode())


def _plain(value: object) -> str:
    """What every spreadsheet keeps of a value. One may write 1.0 as 1, or escape a line end."""
    if isinstance(value, int | float):
        return f"{value:.12g}"
    text = re.sub("_x[0-9A-Fa-f]{4}_", "", str(value or "").encode(errors="replace").decode())
    return "".join(filter(str.isprintable, text))[:10_000]
