from dataclasses import dataclass, field, replace

import pytest
from checkers import Checkers
from own_games import Reversi, Shuffle

from ttt_edu import MAX, MIN, Board, ConnectFour, Nim, Tree, play, trace
from ttt_edu.arena import find_losses, level, match
from ttt_edu.drawing import show_rollouts
from ttt_edu.games import Slippery, ThreePlayerBoard, check_game, game_check
from ttt_edu.learning import q_learning
from ttt_edu.learning.q.measuring import required_survey
from ttt_edu.search import (
    alphabeta,
    best_move,
    expectimax,
    mcts,
    minimax,
    negamax,
    strict_alphabeta,
)
from ttt_edu.search.monte_carlo.mcts import simulate
from ttt_edu.widgets import explore_mcts, review


@dataclass(frozen=True)
class Coins:
    left: int = 5
    turn: int = MAX
    moves = property(lambda self: [take for take in (1, 2) if take <= self.left])
    is_over = property(lambda self: self.left == 0)
    score = property(lambda self: -self.turn)

    def play(self, move):
        return replace(self, left=self.left - move, turn=-self.turn)


def coins_with(**members):
    return type("Coins", (Coins,), members)()


def spoiling(self, move):
    object.__setattr__(self, "left", self.left - move)
    return Coins(self.left, -self.turn)


@dataclass(frozen=True)
class SharedList(Coins):
    taken: list = field(default_factory=list, compare=False, repr=False)

    def play(self, move):
        self.taken.append(move)
        return super().play(move)


def endless(self, move):
    while True:
        pass


BROKEN = {
    "changed the position": [coins_with(play=spoiling), SharedList()],
    "has no hash": [coins_with(__hash__=None), coins_with(moves=[[1]])],
    "not equal": [coins_with(__eq__=object.__eq__, __hash__=object.__hash__)],
    "another turn": [coins_with(__eq__=lambda a, b: a.left == b.left, __hash__=lambda a: a.left)],
    "no moves, but is_over is false": [coins_with(is_over=False)],
    "still has moves": [coins_with(is_over=property(lambda self: self.left < 3))],
    "can return to": [Shuffle()],
    "still going": [coins_with(play=lambda self, move: replace(self, left=self.left + 1))],
    "returned None": [coins_with(play=lambda self, move: None)],
    "turn never changes": [coins_with(play=lambda self, m: replace(self, left=self.left - m))],
    "turn is 0": [Coins(turn=0)],
    "score is None": [coins_with(score=None)],
    "is a method": [coins_with(moves=lambda self: [1]), coins_with(grid=lambda self: [["X"]])],
    "fixed order": [coins_with(moves={1}), coins_with(moves=property(lambda self: iter([1])))],
    "more than once": [coins_with(moves=[1, 1])],
    "ZeroDivisionError": [coins_with(play=lambda self, move: 1 / 0)],
    "is a class": [Coins],
    "nothing to play": [Coins(0)],
}


@pytest.mark.parametrize(
    ("words", "game"), [(words, game) for words, games in BROKEN.items() for game in games]
)
def test_it_names_what_is_broken(words, game):
    report = check_game(game)
    assert not report and words in report.problem


def test_an_endless_loop_is_stopped(monkeypatch):
    monkeypatch.setattr(game_check, "SECONDS_A_GAME", 0.05)
    assert "endless loop" in check_game(coins_with(play=endless)).problem


def test_the_reported_moves_lead_to_the_fault():
    assert sum(check_game(coins_with(is_over=False)).moves) == 5


SOUND = [Board(), ConnectFour(), Nim(2, 3), Tree([[1, 2], [3]]), Slippery(Board())]
SOUND += [ThreePlayerBoard(), Coins(), Reversi(), Checkers()]


@pytest.mark.parametrize("game", SOUND, ids=lambda game: type(game).__name__)
def test_sound_games_pass(game):
    assert check_game(game, games=5).problem == ""


def raised(function, *arguments, **options):
    with pytest.raises(ValueError) as caught:
        function(*arguments, **options)
    return str(caught.value)


def exhaustive(position):
    return max(position.moves, key=lambda move: minimax(position.play(move)))


@pytest.mark.parametrize(
    "said",
    [
        lambda game: raised(best_move, game),
        lambda game: raised(level("perfect"), game),
        lambda game: raised(play, game, "perfect"),
        lambda game: raised(match, "perfect", "random", game),
        lambda game: raised(find_losses, "random", MIN, game),
        lambda game: match(best_move, "random", game, games=2).games[0].forfeit,
        lambda game: match(exhaustive, "random", game, games=2).games[0].forfeit,
        lambda game: play(game, best_move, side=MIN).error,
        lambda game: play(game, exhaustive, side=MIN).error,
        lambda game: play(game, values=True).view["note"],
        lambda game: trace(minimax, game).error,
        lambda game: raised(required_survey, game),
        lambda game: review([1], game).view["summary"],
    ],
)
def test_a_game_that_repeats_is_told_so_everywhere(said):
    words = said(Shuffle())
    assert "can return to Shuffle(" in words and "too large" not in words and "numba" not in words


@pytest.mark.parametrize("search", [minimax, negamax, alphabeta, strict_alphabeta, expectimax])
def test_a_plain_search_names_the_position_that_repeats(search):
    with pytest.raises(RecursionError, match=r"can return to Shuffle\("):
        search(Shuffle())
    with pytest.raises(RecursionError, match="maximum recursion"):
        search(Coins(5000))


@dataclass(frozen=True)
class Ring:
    turn: int = MAX
    moves, is_over, score = (0, 1), False, 0

    def play(self, move):
        return Ring(-self.turn)


@pytest.mark.parametrize(
    "begin", [mcts, explore_mcts, q_learning, lambda game: show_rollouts(simulate, game)]
)
def test_random_play_is_refused_only_if_the_game_has_no_way_out(begin):
    assert "can return to Ring(" in raised(begin, Ring())
    assert mcts(Shuffle(), 20).visits == 20 and mcts(Coins(20_000), 1).visits == 1


def test_a_grid_that_cannot_be_drawn_is_pointed_out():
    class Numbered(Reversi):
        grid = ((0, 1), (2, 0))

    assert "grid must be rows of strings" in repr(check_game(Numbered(), games=1))
    assert "grid" not in repr(check_game(Reversi(), games=1))


def test_a_long_game_is_not_said_to_repeat():
    assert "lasts too long" in raised(best_move, Coins(5000))
