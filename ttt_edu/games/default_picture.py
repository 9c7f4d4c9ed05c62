"""Drawing a game that has no picture code: from its `_repr_svg_`, its `grid` or its text."""

from __future__ import annotations

import re
import textwrap
import unicodedata
from base64 import b64encode
from dataclasses import replace
from typing import TYPE_CHECKING
from xml.etree import ElementTree
from zlib import crc32

from ttt_edu._display import svg, theme
from ttt_edu._display.picture import Picture, arrange
from ttt_edu.games.clicks import Square, changes
from ttt_edu.games.position import Grid
from ttt_edu.games.shapes import (
    DRAWN_MARKS,
    frame,
    grid_picture,
    move_button,
    text_card,
    typed_card,
)

if TYPE_CHECKING:
    from ttt_edu.games.appearance import Appearance, Game, Style

_MOST_LINES = 40
_MOST_COLUMNS = 100
_IMAGE_SIDE = {"node": 120, "card": 180, "large": 300}


def default_picture(look: Appearance[Game], style: Style, before: Grid) -> Picture:
    """`before` is the grid before the last move, if that is known."""
    grid, image = look.grid(), _own_image(look.position)
    if not grid:
        text = _text(look, style)
        return _showing(image, text, style) if image else text
    cell = _cell(grid, style)
    moved = list(changes(before, grid))
    places = _places(look, style)
    fills = dict.fromkeys(moved, theme.HIGHLIGHT)
    fills |= {square: style.tints[move] for square, move in places.items() if move in style.tints}
    numbered = {row * len(grid[0]) + col: fill for (row, col), fill in fills.items()}
    alt = f"Board {'/'.join(look.lines())}."
    board = grid_picture(grid, cell, alt, numbered, dashed=style.dashed, chequered=look.chequered)
    body = board.body + _square_names(look, grid, cell)
    if image and look.image_is_grid:
        drawn = _image(image, board.width, board.height)
        for (row, col), fill in fills.items():
            drawn += svg.rect(col * cell, row * cell, cell, cell, fill=fill, opacity=0.4)
        drawn += svg.group(frame(board.width, board.height, style.dashed), fill_opacity=0)
        body = _switch(drawn, body)
    labels = {square: style.labels[move] for square, move in places.items() if move in style.labels}
    for square, label in labels.items():
        body += _label(label, square, cell, is_taken=bool(grid[square[0]][square[1]]))
    if style.clickable:
        body += _targets(look, style, cell, labels)
    board = replace(board, body=body)
    if not image or look.image_is_grid:
        return board
    if style.clickable or labels:  # We can't know where the image has its squares.
        return replace(arrange([board, _showing(image, None, style)]), alt=alt)
    return _showing(image, board, style)


def _cell(grid: Grid, style: Style) -> float:
    longest = max(len(grid), len(grid[0]))
    written = {mark for row in grid for mark in row} - DRAWN_MARKS
    if style.size == "node":
        usual = max(15 if written else 9, min(16, 96 // longest))
    elif style.size == "card":
        usual = max(20, min(28, 200 // longest))
    else:
        usual = max(28, min(64, 416 // longest) if style.clickable else min(48, 336 // longest))
    return max([style.cell or usual, *(svg.text_width(mark) + 3 for mark in written)])


def _places(look: Appearance[Game], style: Style) -> dict[Square, object]:
    """The move that belongs to each square. This plays every move, so it waits until needed."""
    is_needed = style.labels or style.tints
    return dict(look.clicks.last_clicks(style.chosen)) if is_needed and look.clicks else {}


def _square_names(look: Appearance[Game], grid: Grid, cell: float) -> str:
    """A name needs room, and more of it beside a piece."""
    return "".join(
        svg.text(name, col * cell + 3, row * cell + 8, size=12, fill=theme.MUTED, anchor="start")
        for row in range(len(grid))
        for col in range(len(grid[0]))
        if cell >= (52 if grid[row][col] else 40) and (name := look.square_name(row, col))
    )


def _label(label: str, square: Square, cell: float, is_taken: bool) -> str:
    x, y = (square[1] + 0.5) * cell, (square[0] + 0.5) * cell
    if not is_taken:
        return svg.text(label, x, y, bold=True)
    width, y = svg.text_width(label, bold=True) + 4, y + cell / 2 - 9
    ground = svg.rect(x - width / 2, y - 7, width, 14, rx=4, fill=theme.PAPER)
    return ground + svg.text(label, x, y, bold=True)


def _targets(look: Appearance[Game], style: Style, cell: float, labels: dict[Square, str]) -> str:
    """A button on each square. It sends its move if each move has a square, or else its number."""
    grid, clicks = look.grid(), look.clicks
    if not clicks:
        return ""
    direct = clicks.last_clicks() if look.marks_moves else None
    following = clicks.following(style.chosen)
    # Where any empty square will do, marking them all would say nothing.
    is_obvious = not style.chosen and len(following) == sum(row.count("") for row in grid)
    hints = buttons = ""
    for row, marks in enumerate(grid):
        for col, mark in enumerate(marks):
            square, x, y = (row, col), col * cell, row * cell
            number, state = row * len(marks) + col, ""
            outline = x + 1, y + 1, cell - 2, cell - 2
            if square in style.chosen and square not in following:
                state = "chosen"
                hints += svg.rect(*outline, rx=3, fill="none", stroke=theme.BEST, stroke_width=4)
            elif square in following:
                state = "can be chosen"
                if mark:
                    hints += svg.rect(
                        *outline, rx=3, fill="none", stroke=theme.BEST, stroke_width=2,
                        stroke_dasharray=theme.DASHES,
                    )  # fmt: skip
                elif not is_obvious and square not in labels:
                    middle = {"cx": x + cell / 2, "cy": y + cell / 2}
                    hints += svg.element("circle", r=cell / 9, fill=theme.BEST, **middle)
            place = look.square_name(row, col)
            place = f"Square {place}" if place else f"Row {row}, column {col}"
            name = ", ".join(filter(None, [place, _spoken(mark), state, labels.get(square)]))
            if direct is None:
                sent: int | None = number
            else:
                sent = clicks.moves.index(direct[square]) if square in direct else None
            buttons += move_button(x, y, cell, cell, name, str(number), sent)
    return hints + buttons


def _spoken(mark: str) -> str:
    """Such as "white chess king", since a screen reader may pass over a sign."""
    is_sign = len(mark) == 1 and unicodedata.category(mark) == "So"
    return unicodedata.name(mark).lower() if is_sign else mark or "empty"


def _text(look: Appearance[Game], style: Style) -> Picture:
    lines, is_fields = look.lines(), look.lines() == look.fields()
    size, columns = (18, 60) if style.size == "large" else (theme.FONT_SIZE, 26)
    if is_fields or len(lines) == 1:  # There are no columns to keep.
        lines = [part for line in lines for part in _wrapped(line, columns)]
    shown = [svg.shorten(line, _MOST_COLUMNS) for line in lines[:_MOST_LINES]]
    if shown != lines:  # Positions that differ only in what is left out must not look alike.
        shown.append(f"… #{crc32(repr(lines).encode()):08x}")
    return (text_card if is_fields else typed_card)(shown, size, style.dashed)


def _wrapped(line: str, columns: int) -> list[str]:
    return textwrap.wrap(line, columns, break_on_hyphens=False) if len(line) > columns else [line]


def _own_image(position: object) -> str:
    """The position's own SVG, if it is one that a browser will show as an image."""
    draw = getattr(position, "_repr_svg_", None)
    source = draw() if callable(draw) else None
    if isinstance(source, tuple):  # IPython allows metadata beside it.
        source = source[0]
    if not isinstance(source, str):
        return ""
    try:
        tag = ElementTree.fromstring(source := source.strip()).tag
    except (ElementTree.ParseError, UnicodeError):
        return ""
    if tag == "svg":  # A page can do without the namespace, but an image can't.
        return source.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"', 1)
    return source if tag.endswith("}svg") else ""


def _aspect(image: str) -> float:
    """Its width over its height."""
    root = ElementTree.fromstring(image)
    size = root.get("viewBox") or f"{root.get('width')} {root.get('height')}"
    numbers = [float(each) for each in re.findall(r"\d*\.?\d+", size)][-2:]
    return numbers[0] / numbers[1] if len(numbers) == 2 and all(numbers) else 1


def _image(image: str, width: float, height: float) -> str:
    """Inside an <image>, SVG can run no script, load nothing and style nothing else."""
    source = f"data:image/svg+xml;base64,{b64encode(image.encode()).decode()}"
    return svg.element("image", href=source, width=width, height=height)


def _switch(image: str, substitute: str) -> str:
    """A browser shows the first of these. Our other formats, which have no images, use the last."""
    return svg.element("switch", svg.group(image) + svg.group(substitute))


def _showing(image: str, substitute: Picture | None, style: Style) -> Picture:
    """Show the image on a card that is also large enough for its substitute."""
    other = substitute or Picture("", 0, 0, "")
    aspect = _aspect(image)
    # A long strip needs more length than a square does.
    side = _IMAGE_SIDE[style.size] * min(2, max(1, aspect / 2))
    side = max(side, min(other.width, 1.4 * side))
    width = max(side * min(1, aspect), other.width)
    height = max(side / max(1, aspect), other.height)
    drawn = frame(width, height, style.dashed) + svg.group(
        _image(image, width - 4, height - 4), 2, 2
    )
    centred = svg.group(other.body, (width - other.width) / 2, (height - other.height) / 2)
    return Picture(_switch(drawn, centred), width, height, other.alt)
