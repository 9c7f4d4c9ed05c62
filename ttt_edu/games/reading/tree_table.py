"""Telling a title, a table's header and its row numbers from the tree itself."""

import re
from itertools import pairwise

from ttt_edu.games.reading.tree_draft import FIELDS, LABELS, NUMBER
from ttt_edu.games.reading.tree_grammar import refuse_number
from ttt_edu.games.reading.typed import brief

_WORD = r"[^\W\d]\w*"
_TITLE = r"(?i)\W*(?:week|quiz|question|exercise|problem|exam(?:ple)?|figure|puzzle|part|tree) \w"
# Brackets, an arrow, a number as a cell, or two numbers side by side.
_DATA = (
    r"""[\[{=>→]|\w\(|\([-\d\s,.]{3,}\)|\d[ ,]+-?\d|(?:^|[\t,;|:])[ "]*-?[\d.]+"? *(?:[\t,;|]|$)"""
)
_INDEX = r"id|index|key|node|name|row|n[or]\.?|#|move|branch|unnamed.*"


class MayBeNumbered(ValueError):
    """The text is a table of numbers, but its first row or column may only count the others."""


def is_title(line: str, rest: str) -> bool:
    """Whether the line is words that name no node, as a title and a table's header are."""
    names = {word for word in re.findall(_WORD, line[:500]) if word.upper() not in LABELS}
    if not names or len(line) > 500 or re.search(_DATA, line.rstrip()):
        return False
    if re.match(_TITLE, line):
        return True
    if names & set(re.findall(_WORD, rest)):
        return False
    if re.search(r"[ :]-?\d", line) and re.match(rf"\s*{_WORD}:? -?\d", rest):
        if re.match(r"\W*\w\w?\b", line) or re.match(rf"\s*{_WORD} \S+\s*(?:\n|$)", rest):
            return False
        raise ValueError(f"{brief(line)} could be a title or a node. Start a title with '# '.")
    is_long = max(map(len, names)) > 2
    if len(names) == 1 and not re.search(r"\w \d", line):
        # A word on its own names the root, unless the next line starts with another name.
        return is_long and bool(
            re.fullmatch(r"\w+\W*", line) and re.match(rf"\n*[(\[]?{_WORD}", rest)
        )
    return is_long or not re.search(r"[:\d]", line)


def without_index(text: str, title: str) -> str:
    """Take a table's header and its rows' numbers for what they are, and not for leaves."""
    if re.search(r"[(\[{]", text):
        return text
    _check_has_no_thousands(text)
    lines = [line for line in text.split("\n") if line.strip()]
    rows = [re.findall(r'[^\s,;|"]+', line) for line in lines]
    if len(rows) < 2 or not all(rows):
        return text
    are_numbered = all(row[2:] for row in rows) and _counts(rows, 1)
    if are_numbered and len({row[0] for row in rows}) == 1 and rows[0][0].upper() not in LABELS:
        return re.sub(rf'(?m)^[\s|"]*({_WORD} \d+)"? *[ \t,;|]', r"\1:", text)  # Row 1, Row 2
    cell_end = r" *[,;|]" if are_numbered else r"(?:,| *[;|] *)-?\d"
    # In B 3,12,8 and MIN 3,12,8 the 3 is a leaf, unless the labels are numbered in order.
    whole = r"\w\w?" if are_numbered else r"\w\w?|max|min|chance"
    name = rf"(?!(?i:{whole}) \d+,){_WORD}(?: {_WORD})*"
    if found := re.search(rf"(?m)^[ |]*(({name}) \d+){cell_end}", text):
        raise ValueError(
            f"{brief(found[1])} could be a name, or a name and a leaf. End each name with a colon "
            'and a space, as in "Left 1: 3, 12" or "Left: 1, 3, 12".'
        )
    width = max(map(len, rows))
    is_counting = _counts([[cell] for cell in rows[0]], 0) and _counts(rows[1:], 0)
    if is_counting and len(rows[0]) == width - 1 and not lines[0][0].isdigit():
        title, lines, rows = lines[0], lines[1:], rows[1:]
    has_cells = re.search(r"\S *[\t,;|] *[^\s,;|]", title)
    header = re.findall(r'[^\s,;|"][^\t,;|"]*(?<! )' if has_cells else r"\S+", title.lower())
    has_corner = len(header) == width - 1 and re.match(r'[\s,;|]|""', title)
    is_index = header and re.fullmatch(_INDEX, header[0]) and (has_cells or _counts(rows, 0))
    has_index = has_corner or (is_index and len(header) == width)
    if not (has_index or has_cells):
        _check_is_no_column("\n".join(lines))
        _check_is_not_numbered(rows)
        return text
    columns = {FIELDS.get(each, each) for each in header[1:]}
    is_numbered = all(re.fullmatch(r"[\d.]+", row[0]) for row in rows)
    if (
        columns & {"name", "index", "parent", "depth", "weight", "estimate", "label", "total"}
        or ("value" in columns and len(columns) > 1)
        or (is_numbered and not has_index and (header[0] == "parent" or _counts(rows, 0)))
        or (is_numbered and not has_index and max(map(len, header)) < 3)
    ):
        raise ValueError(
            f"Under {brief(title)}, it is unclear which numbers are leaves, and whether a node is "
            'a row or a column. Give each node a line that starts with its name, as in "B: 3 12".'
        )
    return (
        re.sub(r'(?m)^[ |"]*[\d.]+"?', "", "\n".join(lines)) if has_index and is_numbered else text
    )


def _counts(rows: list[list[str]], column: int) -> bool:
    cells = [row[column].removesuffix(".0") for row in rows]
    return any(cells == [str(first + i) for i in range(len(cells))] for first in (0, 1))


def _check_is_not_numbered(rows: list[list[str]]) -> None:
    """Under no header, a first row or column that counts up may be labels, as pandas writes."""
    cells = [cell for row in rows for cell in row]
    if len(cells) < 5 or not all(re.fullmatch(NUMBER, cell) for cell in cells) or _is_run(cells):
        return
    # A list that is numbered 1., 2. is read as one.
    column = [row[0] for row in rows] if all(row[1:] and row[0][-1] != "." for row in rows) else []
    for part, run, others in ("column", column, "rows"), ("row", rows[0], "columns"):
        if _is_run(run):
            raise MayBeNumbered(
                f"The first {part}, {brief(' '.join(run))}, could be leaves, or could number the "
                f"{others}. Remove it, or write the leaves in brackets, as in [[1, 5], [2, 4]]."
            )


def _is_run(cells: list[str]) -> bool:
    """Whether these count up from 0 or 1, or from anywhere for too long to be an accident."""
    steps = {float(after) - float(before) for before, after in pairwise(cells)}
    return steps == {1} and (float(cells[0]) in (0, 1) or len(cells) > 3)


def _check_has_no_thousands(text: str) -> None:
    """Where cells end in semicolons or tabs, a point may well stand between thousands."""
    found = "." in text and re.search(r'(?<![^;\t\n"])-?[1-9]\d{0,2}\.\d{3}(?![^;\t\n"])', text)
    if found and re.search(r"[;\t]", text) and not re.search(r"\b0\.\d|\d\.(?!\d{3}\b)\d", text):
        whole, decimal = found[0].replace(".", ""), f"{found[0]}0"
        raise ValueError(f"{found[0]} could be {whole} or a decimal. Write {whole}, or {decimal}.")


def _check_is_no_column(text: str) -> None:
    """Refuse rows of two that may well be one column of numbers, such as 3,5 or 1 500."""
    pairs = re.findall(r"\b(\d+)([, ])(\d+)", text)
    if pairs and re.fullmatch(r"(?: *[-+]?\d{1,3}(?:[, ]\d+)?;*\n)+", f"{text}\n"):
        ends = "".join(gap + right for _, gap, right in pairs)
        if re.fullmatch(r"(?:,(?:0|5|25|50|75))+|(?:,\d){3,}|(?:[, ]\d\d\d)+", ends):
            refuse_number(*pairs[0])
