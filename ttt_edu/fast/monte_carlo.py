"""Monte Carlo tree search, with the simulations run by the compiled kernel."""

from typing import NamedTuple

from ttt_edu.fast._encoding import move_at, prepare, require_supported, rules_of, words_of
from ttt_edu.games import Board, ConnectFour
from ttt_edu.search.monte_carlo.mcts import (
    EXPLORATION,
    SimulationLimits,
    generator,
    require_searchable,
)

MOST_NODES = 4 << 20  # 128 MB
_SIMULATIONS_A_CALL = 4096  # Python sees the clock, and an interruption, between calls.


class Estimate(NamedTuple):
    """The most visited move, and each tried move's visits and mean score for the side to move."""

    best_move: int
    visits: dict[int, int]
    means: dict[int, float]


def mcts(
    position: Board | ConnectFour,
    simulations: int | None = None,
    *,
    seconds: float | None = None,
    exploration: float = EXPLORATION,
    seed: int | None = None,
) -> Estimate:
    """Like `ttt_edu.search.mcts`, for Connect Four or a Board of up to 64 squares.

    >>> mcts(Board("XX./OO./..."), simulations=200, seed=1).best_move
    2
    """
    require_supported(position, "mcts")
    require_searchable(position, exploration)
    limits = SimulationLimits(simulations, seconds)

    import numpy as np

    from ttt_edu.fast._sampling import NODE, STATE, UNFINISHED, grow

    nodes = np.empty(int(min(1 + limits.most * len(position.moves), MOST_NODES)), NODE)
    nodes[:1], states = 0, np.zeros(1, STATE)
    root = nodes[0]
    root["result"], states["used"] = UNFINISHED, 1
    states["random"] = generator(seed).getrandbits(64)
    arguments = rules_of(position), nodes, states, *words_of(position), float(exploration)
    prepare(grow, *arguments, 0)
    for batch in limits.batches(_SIMULATIONS_A_CALL):
        grow(*arguments, batch)
    tried = nodes[1 : 1 + root["tried"]]
    children = {move_at(position, child["square"]): child for child in tried}
    visits = {move: int(children[move]["visits"]) for move in sorted(children)}
    means = {move: int(children[move]["total"]) / visits[move] for move in visits}
    return Estimate(max(children, key=lambda move: (visits[move], means[move])), visits, means)
