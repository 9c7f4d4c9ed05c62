"""The parts that games' pictures are made of: grids, marks, cards and buttons."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any
from unicodedata import east_asian_width

from ttt_edu._display import svg, theme
from ttt_edu._display.picture import Picture
from ttt_edu.games.position import MAX, Grid

LONGEST_MARK = 8
# Counters and draughts pieces: whether each is dark, and whether it is a king.
_DISCS = {
    "●": (True, False), "⛂": (True, False), "⛃": (True, True),
    "○": (False, False), "⛀": (False, False), "⛁": (False, True),
}  # fmt: skip
# These are drawn, so that they can be read at any size. Other marks are written.
DRAWN_MARKS = {"", "X", "O", "Z", "■", *_DISCS}

_AS_TYPED: dict[str, Any] = {
    "font_family": "'DejaVu Sans Mono', Menlo, Consolas, 'Liberation Mono', monospace",
    "style": "white-space:pre",
    "xml:space": "preserve",
}

# In the order of play, and repeated if a game has more players.
_PLAYER_COLOURS = [
    (theme.X_COLOUR, theme.X_TINT),
    (theme.O_COLOUR, theme.O_TINT),
    (theme.MEMORY, theme.MEMORY_TINT),
    (theme.BEST, theme.BEST_TINT),
]


def player_colours(player: int) -> tuple[str, str]:
    """The ink and the tint of a player in a game of more than two."""
    return _PLAYER_COLOURS[player % len(_PLAYER_COLOURS)]


def as_grid(value: object) -> Grid:
    """Fill out short rows. Return none if a game uses the name `grid` for something else."""
    rows = list(value) if isinstance(value, list | tuple) else []
    if all(isinstance(row, str) and len(row) == len(rows[0]) > 1 for row in rows):
        rows = [[letter.strip(". ") for letter in row] for row in rows]
    if not all(isinstance(row, list | tuple) for row in rows):
        return ()
    marks = [mark for row in rows for mark in row]
    if not marks or not all(isinstance(mark, str) and len(mark) <= LONGEST_MARK for mark in marks):
        return ()
    cols = max(map(len, rows))
    return tuple((*row, *[""] * (cols - len(row))) for row in rows)


def grid_picture(
    grid: Grid,
    cell: float,
    alt: str,
    fills: Mapping[int, str] | None = None,
    line: Sequence[int] = (),
    dashed: bool = False,
    chequered: bool = False,
) -> Picture:
    """Draw squares `cell` px wide. `fills` and the winning `line` number them row by row."""
    rows, cols = len(grid), len(grid[0])
    width, height, radius = cols * cell, rows * cell, min(cell / 5, 6)
    body = svg.rect(0, 0, width, height, rx=radius, fill=theme.PAPER)
    if chequered:
        dark = [(row, col) for row in range(rows) for col in range(cols) if (row + col) % 2]
        side = f"h{cell:g}v{cell:g}h-{cell:g}z"
        squares = "".join(f"M{col * cell:g} {row * cell:g}{side}" for row, col in dark)
        body += svg.element("path", d=squares, fill=theme.FAINT)
    for square, fill in (fills or {}).items():
        row, col = divmod(square, cols)
        body += svg.rect(col * cell, row * cell, cell, cell, rx=radius / 2, fill=fill)
    rulings = "".join(f"M{col * cell:g} 0v{height:g}" for col in range(1, cols))
    rulings += "".join(f"M0 {row * cell:g}h{width:g}" for row in range(1, rows))
    if not chequered:
        body += svg.path(rulings, theme.RULE, max(0.7, cell / 50))
    body += _marks(tuple(map(tuple, grid)), cell, tuple(line))
    body += svg.rect(
        0, 0, width, height,
        rx=radius, fill="none", stroke=theme.MUTED, stroke_width=max(1, cell / 45),
        stroke_dasharray=theme.DASHES if dashed else None,
    )  # fmt: skip
    return Picture(body, width, height, alt)


@lru_cache(maxsize=1024)  # A tree shows the same board many times.
def _marks(grid: Grid, cell: float, line: Sequence[int]) -> str:
    arm, weight = cell * 0.24, max(1.3, cell * 0.11)
    marks, cols = [mark for row in grid for mark in row], len(grid[0])
    centres = [
        (square % cols * cell + cell / 2, square // cols * cell + cell / 2)
        for square in range(len(marks))
    ]
    crosses = rings = zeds = words = body = ""
    for mark, (x, y) in zip(marks, centres, strict=True):
        if mark == "X":
            span = f"{2 * arm:.1f}"
            crosses += f"M{x - arm:.1f} {y - arm:.1f}l{span} {span}m0 -{span}l-{span} {span}"
        elif mark == "O":
            rings += svg.element("circle", cx=x, cy=y, r=arm * 1.12)
        elif mark == "Z":
            span = f"{cell * 0.46:.1f}"
            zeds += f"M{x - cell * 0.23:.1f} {y - cell * 0.23:.1f}h{span}l-{span} {span}h{span}"
        elif mark in _DISCS:
            words += _piece(x, y, cell, *_DISCS[mark])
        elif mark == "■":
            side = cell * 0.8
            words += svg.rect(x - side / 2, y - side / 2, side, side, rx=cell / 9, fill=theme.MUTED)
        elif mark:
            # A sign, such as a chess piece, has finer detail than a letter.
            size = cell * 0.8 if len(mark) == 1 and mark > "\u25ff" else cell / 1.8 / len(mark)
            words += svg.text(mark, x, y, size=max(theme.FONT_SIZE, size))
    if line:
        (x1, y1), (x2, y2) = centres[line[0]], centres[line[-1]]
        stroke = f"M{x1:g} {y1:g}L{x2:g} {y2:g}"
        body = svg.path(
            stroke, theme.HIGHLIGHT, cell * 0.72, stroke_linecap="round", class_="winning-line"
        )
        body += svg.path(stroke, theme.INK, weight / 2.5, stroke_linecap="round")
    if crosses:
        body += svg.path(crosses, theme.X_COLOUR, weight, stroke_linecap="round")
    if rings:
        body += svg.group(rings, fill="none", stroke=theme.O_COLOUR, stroke_width=weight)
    if zeds:
        body += svg.path(
            zeds, theme.MEMORY, weight, "none", stroke_linecap="round", stroke_linejoin="round"
        )
    return body + words


def _piece(x: float, y: float, cell: float, is_dark: bool, is_king: bool) -> str:
    fill, ink = (theme.INK, theme.PAPER) if is_dark else (theme.PAPER, theme.INK)
    outline = max(1, cell / 28)
    radius = cell * (0.38 if cell < 30 else 0.31)  # A large square keeps a corner for its name.
    body = svg.element(
        "circle", cx=x, cy=y, r=radius, fill=fill, stroke=theme.INK, stroke_width=outline
    )
    if is_king:
        crown = [(-5, 4), (-6, -4), (-2.5, -0.5), (0, -6), (2.5, -0.5), (6, -4), (5, 4)]
        corners = (f"{x + dx * radius / 10:.1f} {y + dy * radius / 10:.1f}" for dx, dy in crown)
        body += svg.element("path", d=f"M{'L'.join(corners)}Z", fill=ink)
    return body


def move_button(
    x: float, y: float, width: float, height: float, name: str, key: str, move: int | None
) -> str:
    """An invisible button. `move` indexes `position.moves`; `key` keeps focus across redraws."""
    return svg.rect(
        x + 2, y + 2, width - 4, height - 4,
        rx=5, fill="transparent", role="button", aria_label=name, data_key=key, data_move=move,
        aria_disabled="true" if move is None else None,
    )  # fmt: skip


def frame(width: float, height: float, dashed: bool) -> str:
    """The card that a position with no grid is drawn on."""
    dashes = theme.DASHES if dashed else None
    return svg.rect(
        0, 0, width, height, rx=5, fill=theme.PAPER, stroke=theme.MUTED, stroke_dasharray=dashes
    )


def text_card(lines: Sequence[str], size: int, dashed: bool = False) -> Picture:
    width = max(30, max(svg.text_width(line, size) for line in lines) + size)
    height = size * (1.25 * len(lines) + 1)
    body = frame(width, height, dashed)
    for row, line in enumerate(lines):
        body += svg.text(line, width / 2, size * (1.125 + 1.25 * row), size=size)
    return Picture(body, width, height, f"Position {', '.join(lines)}.")


def typed_card(lines: Sequence[str], size: int, dashed: bool = False) -> Picture:
    """Set text as a terminal would, so that its columns line up."""
    columns = max(sum(1 + (east_asian_width(c) in "WF") for c in line) for line in lines)
    width, height = max(30, size * (0.61 * columns + 1)), size * (1.25 * len(lines) + 1)
    left = (width - size * 0.6 * columns) / 2
    body = frame(width, height, dashed)
    for row, line in enumerate(lines):
        y = size * (1.125 + 1.25 * row)
        body += svg.text(line, left, y, size=size, anchor="start", **_AS_TYPED)
    return Picture(body, width, height, f"Position {', '.join(lines)}.")


def triangle(side: int, width: float, height: float, dashed: bool = False) -> str:
    """The textbook's sign for a player: pointing up for MAX and down for MIN."""
    base, tip = (height, 0) if side == MAX else (0, height)
    return svg.path(
        f"M0 {base:g}H{width:g}L{width / 2:g} {tip:g}Z",
        theme.SIDE_COLOUR[side],
        fill=theme.SIDE_TINT[side],
        stroke_linejoin="round",
        stroke_dasharray=theme.DASHES if dashed else None,
    )


def disc(width: float, height: float, dashed: bool = False) -> str:
    """The textbook's sign for chance."""
    return svg.element(
        "circle", cx=width / 2, cy=height / 2, r=height / 2,
        fill=theme.FAINT, stroke=theme.INK, stroke_width=1.5,
        stroke_dasharray=theme.DASHES if dashed else None,
    )  # fmt: skip
