"""How a game shows itself: the one thing that pictures and widgets ask of any position."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, is_dataclass
from functools import cached_property
from operator import attrgetter
from typing import Generic, Literal, TypeVar

from ttt_edu._display import svg
from ttt_edu._display.picture import Picture
from ttt_edu.games.clicks import Clicks, Route
from ttt_edu.games.default_picture import default_picture
from ttt_edu.games.position import CHANCE, MAX, AnyPosition, Grid, Move, has_member, players_of
from ttt_edu.games.shapes import as_grid

Game = TypeVar("Game", bound=AnyPosition)
Box = tuple[float, float, float, float]


@dataclass(frozen=True)
class Style:
    """What a picture of a position is for. A game honours as much of it as it can."""

    size: Literal["node", "card", "large"]
    # The width of a square, in place of the one that goes with `size`.
    cell: float | None = None
    # The move that led here.
    last: Move = None
    labels: Mapping[Move, str] = field(default_factory=dict)
    tints: Mapping[Move, str] = field(default_factory=dict)
    clickable: bool = False
    # In a search tree: the node was pruned; its children's values were averaged.
    dashed: bool = False
    averaged: bool = False
    # The position in which `last` was played, and the squares clicked so far for the next move.
    before: AnyPosition | None = None
    chosen: Route = ()


class Appearance(Generic[Game]):
    """How a position is drawn, and what its sides and moves are called.

    This one shows the position's `_repr_svg_`, or else its `grid`, or else its text. To change
    anything, write a subclass, and return one from a property of the position called `appearance`.

    >>> class Duel(Appearance):
    ...     sides = "Ann", "Bob"
    ...     move_noun = "door"
    >>> from ttt_edu import Nim
    >>> Duel(Nim(1)).side_name(MAX), Duel(Nim(1)).move_name(2)
    ('Ann', 'door 2')
    """

    sides = "MAX", "MIN"
    # As in "X takes square 4" and "Taking square 4".
    move_noun = ""
    move_verbs = "plays", "Playing"
    # Whether every other square is shaded.
    chequered = False
    # Whether `_repr_svg_` draws just the grid's squares, with no margin, so that it can be clicked.
    image_is_grid = False
    # Whether the game is a tree given node by node, whose leaves show their own scores.
    is_written_out = False

    def __init__(self, position: Game) -> None:
        self.position = position

    @property
    def marks_moves(self) -> bool:
        """Whether `picture` has a place for each move, to label, to tint and to click."""
        return bool(self.clicks and len(self.clicks.last_clicks()) == len(self.clicks.moves))

    @cached_property
    def clicks(self) -> Clicks | None:
        """How moves are made on the grid. A subclass's own picture may have other squares."""
        position, grid = self.position, self.grid()
        if not grid or type(self).picture is not Appearance.picture:
            return None
        moves = () if position.is_over else position.moves
        return Clicks(grid, [(move, appearance_of(position.play(move)).grid()) for move in moves])

    def side_name(self, side: int) -> str:
        if players := players_of(self.position):
            return svg.shorten(players[side], 12)
        if side == CHANCE:
            return "Chance"
        return self.sides[0] if side == MAX else self.sides[1]

    def move_label(self, move: Move) -> str:
        """Name a move in the few characters that fit on an edge."""
        return svg.shorten(str(move), 12)

    def move_name(self, move: Move) -> str:
        """Name a move in a sentence."""
        return f"{self.move_noun} {svg.shorten(str(move), 30)}".lstrip()

    def report(self, move: Move) -> str:
        """Say that a move was made, after the name of the side that made it."""
        return f"played {move}"

    def name(self) -> str:
        """The position's own name, if it has one."""
        return ""

    def rules(self) -> str:
        """A sentence or two for someone about to play."""
        return ""

    def variants(self) -> list[str]:
        """Rules that the picture does not show, such as "misère"."""
        return []

    def threats(self, side: int) -> list[Move]:
        """The moves with which `side` would win at once, if a review should speak of forks."""
        return []

    def grid(self) -> Grid:
        """The position's rows of squares, or none."""
        # A default for getattr would hide an AttributeError inside the game's own property.
        position = self.position
        return as_grid(attrgetter("grid")(position)) if has_member(position, "grid") else ()

    def square_name(self, row: int, col: int) -> str:
        """What is written in a square's corner on a large board."""
        return ""

    def lines(self) -> list[str]:
        """The position as text: its grid, its own __str__, or else its fields."""
        if grid := self.grid():
            width = max(1, *(len(mark) for row in grid for mark in row))
            gap = " " if width > 1 else ""
            return [gap.join((mark or ".").ljust(width) for mark in row) for row in grid]
        return self.fields() or str(self.position).expandtabs().strip("\n").splitlines() or [""]

    def fields(self) -> list[str]:
        """Lines such as "left=4", for a position that has no text of its own."""
        return [f"{name}={getattr(self.position, name)!r}" for name in _field_names(self.position)]

    def picture(self, style: Style) -> Picture:
        before = () if style.before is None else appearance_of(style.before).grid()
        return default_picture(self, style, before)

    def label_box(self, move: Move, cell: float) -> Box | None:
        """Where `picture` writes a move's label: left, top, width and height."""
        places = self.clicks.last_clicks().items() if self.clicks else ()
        boxes = ((col * cell, row * cell, cell, cell) for (row, col), to in places if to == move)
        return next(boxes, None)


def appearance_of(position: Game) -> Appearance[Game]:
    own = getattr(position, "appearance", None)
    return own if isinstance(own, Appearance) else Appearance(position)


def _field_names(position: object) -> Sequence[str]:
    own = {name for each in type(position).__mro__[:-1] for name in vars(each)}
    if "__str__" in own:
        return []
    if is_dataclass(position):
        names = [each.name for each in fields(position)]
    elif "__repr__" in own:
        names = getattr(position, "_fields", [])
    else:  # Python's own text would show only an address.
        names = [name for name in getattr(position, "__dict__", ()) if not name.startswith("_")]
    return [name for name in names if name != "turn"]
