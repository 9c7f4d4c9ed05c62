"""Judging each move of a finished game against perfect play."""

from collections.abc import Sequence
from dataclasses import dataclass

from ttt_edu.arena.solver import Outcome, Solver, best_moves
from ttt_edu.games import Position
from ttt_edu.games.position import Move
from ttt_edu.search.memory import Endless, TooLarge


@dataclass(frozen=True)
class Ply:
    """A move, and what every move there led to. `outcomes` is empty if that can't be solved.

    `repeat` explains why, if the reason is that the game can go round in a circle.
    """

    before: Position
    move: Move
    after: Position
    outcomes: dict[Move, Outcome]
    repeat: str = ""

    @property
    def side(self) -> int:
        return self.before.turn

    @property
    def best_moves(self) -> list[Move]:
        return best_moves(self.outcomes, self.side)

    @property
    def best(self) -> Outcome:
        return self.outcomes[self.best_moves[0]]

    @property
    def played(self) -> Outcome:
        return self.outcomes[self.move]

    @property
    def is_blunder(self) -> bool:
        """Whether the move made the position's value worse for the side that played it."""
        return bool(self.outcomes) and self.played.value != self.best.value


def judge(start: Position, moves: Sequence[Move], solver: Solver) -> list[Ply]:
    """Judge as many of the moves as can be solved, which in a large game is the last few."""
    steps, position = [], start
    for number, move in enumerate(moves, 1):
        try:
            after = position.play(move)
            legal = list(position.moves)
            steps.append((position, legal[legal.index(move)], after))
        except ValueError as error:
            advice = "If the game began from another position, give that as start."
            raise ValueError(f"Move {number} can't be played. {error} {advice}") from None
        position = after
    plies, solvable, repeat = [], True, ""
    for before, move, after in reversed(steps):
        try:
            outcomes = solver.outcomes(before) if solvable else {}
        except TooLarge as error:
            outcomes, solvable, repeat = {}, False, str(error) if isinstance(error, Endless) else ""
        plies.append(Ply(before, move, after, outcomes, repeat))
    return plies[::-1]


def best_line(position: Position, solver: Solver) -> list[Ply]:
    """Play on perfectly from a position that `solver` has solved."""

    def good_replies(after: Position) -> int:
        return 0 if after.is_over else len(best_moves(solver.outcomes(after), after.turn))

    line = []
    while not position.is_over:
        outcomes = solver.outcomes(position)
        moves = best_moves(outcomes, position.turn)
        move = moves[0]
        if outcomes[move].value * position.turn < 0:
            # Blocking half of a fork loses just as soon, but anything else looks like a mistake.
            move = min(moves, key=lambda each: good_replies(position.play(each)))
        line.append(Ply(position, move, position.play(move), outcomes))
        position = line[-1].after
    return line
