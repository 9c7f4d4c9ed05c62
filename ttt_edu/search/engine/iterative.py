"""An engine: move ordering, a transposition table and iterative deepening."""

from collections.abc import Sequence
from contextlib import suppress
from math import inf
from time import monotonic
from typing import NamedTuple

from ttt_edu.games import MAX, ConnectFour
from ttt_edu.games.position import Move
from ttt_edu.search.engine.limited import Evaluate, Game, Guide


def centre_first(position: ConnectFour) -> list[int]:
    """Return the legal columns, from the centre outwards.

    >>> centre_first(ConnectFour())
    [3, 2, 4, 1, 5, 0, 6]
    """
    return [move for move in (3, 2, 4, 1, 5, 0, 6) if move in position.moves]


def forcing_first(position: ConnectFour) -> list[int]:
    """Return the legal columns: wins, or else blocks, and then the rest.

    >>> forcing_first(ConnectFour.from_notation("12121"))
    [0, 3, 2, 4, 1, 5, 6]
    """
    wins = position.winning_moves(position.turn)
    forced = wins or position.winning_moves(-position.turn)
    return forced + [move for move in centre_first(position) if move not in forced]


class Entry(NamedTuple):
    """What a search of `depth` plies found. `kind` is "exact", "lower" or "upper"."""

    kind: str
    value: float
    depth: int
    move: Move


def kind_of(value: float, alpha: float, beta: float) -> str:
    """Say what `value` proves, if it came from a search with this window."""
    return "upper" if value <= alpha else "lower" if value >= beta else "exact"


def settles(entry: Entry, alpha: float, beta: float) -> bool:
    """Say whether `entry` is answer enough for a search with this window."""
    return entry.kind in ("exact", kind_of(entry.value, alpha, beta))


def remembering(
    position: Game,
    depth: int,
    evaluate: Evaluate[Game],
    guide: Guide[Game],
    table: dict[Game, Entry],
    alpha: float = -inf,
    beta: float = inf,
) -> float:
    """Like `guided`, but keep an Entry in `table` for each position searched.

    >>> from ttt_edu import ConnectFour
    >>> from ttt_edu.search import weighted_lines
    >>> table = {}
    >>> remembering(ConnectFour(), 1, weighted_lines, forcing_first, table), table
    (0.07, {ConnectFour(): Entry(kind='exact', value=0.07, depth=1, move=3)})
    """
    if position.is_over:
        return position.score
    if depth <= 0:
        return evaluate(position)
    entry = table.get(position)
    if entry and entry.depth >= depth and settles(entry, alpha, beta):
        return entry.value
    moves = guide(position)
    if entry:
        moves = [entry.move] + [move for move in moves if move != entry.move]
    window = alpha, beta
    best = -inf if position.turn == MAX else inf
    choice = moves[0]
    for move in moves:
        child = position.play(move)
        value = remembering(child, depth - 1, evaluate, guide, table, alpha, beta)
        if position.turn == MAX and value > best:
            best, choice, alpha = value, move, max(alpha, value)
        elif position.turn != MAX and value < best:
            best, choice, beta = value, move, min(beta, value)
        if alpha >= beta:
            break
    table[position] = Entry(kind_of(best, *window), best, depth, choice)
    return best


class Choice(NamedTuple):
    """A move, with the value for MAX and the depth of the last pass that finished."""

    move: Move
    value: float
    depth: int


def deepening(
    position: Game, depth: int, evaluate: Evaluate[Game], guide: Guide[Game], seconds: float = inf
) -> Choice:
    """Search 1, 2, ... `depth` plies, until time is up or a value is +1 or -1.

    >>> from ttt_edu import ConnectFour
    >>> from ttt_edu.search import quiescence
    >>> deepening(ConnectFour.from_notation("4455"), 9, quiescence, forcing_first)
    Choice(move=2, value=1, depth=1)
    """
    if position.is_over:
        raise ValueError("The game is over, so there is no move to choose.")
    deadline = monotonic() + seconds

    def hurried(position: Game) -> Sequence[Move]:
        if monotonic() > deadline:
            raise TimeoutError
        return guide(position)

    table: dict[Game, Entry] = {}
    choice = Choice(guide(position)[0], 0, 0)
    with suppress(TimeoutError):
        for plies in range(1, depth + 1):
            value = remembering(position, plies, evaluate, hurried, table)
            # If every move loses, the last pass's move holds out longest.
            move = choice.move if value == -position.turn else table[position].move
            choice = Choice(move, value, plies)
            if abs(value) == 1:
                break
    return choice
