"""Telling a game that can go round in a circle from one that is merely large."""

from contextlib import suppress
from random import Random

from ttt_edu.games.position import AnyPosition, Position

MOST_PLIES = 10_000
_ADVICE = "Give its positions a move counter, and call it a draw at some limit."


def returns_to(position: AnyPosition) -> str:
    return f"This game can return to {position!r}, so it may never end. {_ADVICE}"


def still_going(position: AnyPosition) -> ValueError:
    advice = explain_repeat(position) or _ADVICE
    return ValueError(f"A game was still going after {MOST_PLIES:,} plies. {advice}")


def play_out(position: Position, rng: Random) -> float:
    """Lesson 5's `simulate`, except that it notices a game that is going round in a circle."""
    while True:
        for _ in range(MOST_PLIES):
            if position.is_over:
                return position.score
            if not (moves := position.moves):
                raise ValueError(f"{position!r} has no moves, but is not over. Make the two agree.")
            position = position.play(rng.choice(moves))
        if explain_repeat(position):
            raise still_going(position)


def explain_repeat(start: AnyPosition, most_moves: int = 20_000) -> str:
    """Say which position can come round again, or return "" if a short search finds none."""
    with suppress(TypeError):  # Positions with no hash can't be recognised.
        if (repeated := _repeated(start, most_moves)) is not None:
            return returns_to(repeated)
    return ""


def _repeated(start: AnyPosition, most_moves: int) -> AnyPosition | None:
    """Search depth first, with no recursion, since this is asked when the stack has run out."""
    # The line being followed, and the moves still to try at each of its positions.
    line = {start: [] if start.is_over else list(start.moves)[::-1]}
    cleared = set()
    played = 0
    while line and played < most_moves:
        position = next(reversed(line))
        if not line[position]:
            cleared.add(line.popitem()[0])
            continue
        after = position.play(line[position].pop())
        played += 1
        if after in line:
            # A `play` that returns its own position has probably changed it: that is no repeat.
            return None if after is position else after
        if after not in cleared and not after.is_over:
            line[after] = list(after.moves)[::-1]
    return None
