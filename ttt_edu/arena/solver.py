"""Exact values, remembered between questions."""

from collections.abc import Iterable, Mapping
from math import inf
from time import process_time
from typing import NamedTuple

from ttt_edu import fast
from ttt_edu.fast.exact import solve_moves
from ttt_edu.games import ConnectFour, Position
from ttt_edu.games.position import Move
from ttt_edu.search.memory import TooLarge, refuse_repeats

MOST_STEPS = 300_000
# With this many discs down, the compiled solver values every move within a few seconds.
OPENING_DISCS = 10


class Outcome(NamedTuple):
    """The score for MAX under best play, and how many plies away it is."""

    value: float
    plies: int

    def merit(self, side: int) -> tuple[float, float]:
        """Sorts outcomes from worst to best for `side`, who wins soonest and loses latest."""
        return side * self.value, -side * self.value * self.plies

    @staticmethod
    def choosing(children: Iterable["Outcome"], side: int) -> "Outcome":
        """The outcome one ply earlier, where `side` chooses among `children`."""
        value, plies = max(children, key=lambda child: child.merit(side))
        return Outcome(value, plies + 1)


def best_moves(outcomes: Mapping[Move, Outcome], side: int) -> list[Move]:
    """Return all the moves that tie for the soonest win, a draw or the latest loss."""
    best = max(outcome.merit(side) for outcome in outcomes.values())
    return [move for move, outcome in outcomes.items() if outcome.merit(side) == best]


class Solver:
    """Minimax with a memory. A question that takes over `most_steps` moves raises TooLarge.

    The limit is on work and not on time, so that every computer gives the same answer. Where a
    prompt answer matters more, `seconds` also limits the processor time that minimax may take.
    With numba, Connect Four goes to the compiled solver instead, unless `most_steps` is lowered.
    There the limit is the opening, so that whatever follows a solved position is solved too.
    """

    def __init__(self, most_steps: int = MOST_STEPS, seconds: float = inf) -> None:
        self._most_steps, self._seconds = most_steps, seconds
        self._known: dict[Position, Outcome] = {}
        self._compiled_answers: dict[Position, dict[Move, Outcome]] = {}
        self._steps = 0

    def outcomes(self, position: Position) -> dict[Move, Outcome]:
        """Return what each move leads to. The plies are counted from after the move."""
        if type(position) is ConnectFour and self._most_steps >= MOST_STEPS and fast.available():
            return self._compiled_outcomes(position)
        self._steps, self._deadline = 0, process_time() + self._seconds
        try:
            return {move: self._outcome(position.play(move)) for move in position.moves}
        except RecursionError:
            refuse_repeats(position)
            raise TooLarge("This game lasts too long to solve, or can go on for ever.") from None

    def values(self, position: Position) -> dict[Move, float]:
        """Return the value for MAX of each move."""
        return {move: outcome.value for move, outcome in self.outcomes(position).items()}

    def _compiled_outcomes(self, position: ConnectFour) -> dict[Move, Outcome]:
        if position not in self._compiled_answers:
            discs = (position.x_bits | position.o_bits).bit_count()
            if discs < OPENING_DISCS and not position.is_over:
                raise TooLarge(f"Connect Four is solved once {OPENING_DISCS} discs are down.")
            answers = solve_moves(position).items()
            self._compiled_answers[position] = {move: Outcome(*each) for move, each in answers}
        return dict(self._compiled_answers[position])

    def _outcome(self, position: Position) -> Outcome:
        if position.is_over:
            return Outcome(position.score, 0)
        if position not in self._known:
            moves = position.moves
            self._steps += len(moves)
            if self._steps > self._most_steps:
                raise TooLarge(f"This game is too large to solve in {self._most_steps:,} steps.")
            if self._seconds < inf and process_time() > self._deadline:
                raise TooLarge("This game takes too long to solve.")
            children = [self._outcome(position.play(move)) for move in moves]
            self._known[position] = Outcome.choosing(children, position.turn)
        return self._known[position]
