from random import Random

import chess
import pytest
from chess_game import Chess

from ttt_edu import MIN, trace
from ttt_edu.games import check_game
from ttt_edu.games.appearance import appearance_of
from ttt_edu.search import limited_alphabeta, move_values


def test_the_published_move_counts():
    second = [Chess().play(move) for move in Chess().moves]
    third = [each.play(move) for each in second for move in each.moves]
    assert (len(second), len(third), sum(len(each.moves) for each in third)) == (20, 400, 8902)


def test_the_notebooks_problem_has_one_solution():
    values = move_values(Chess("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1"), 3, lambda position: 0)
    assert [move for move in values if values[move] == 1] == ["Ra6"]


@pytest.mark.parametrize(
    ("fen", "score"),
    [
        ("rnb1kbnr/pppp1ppp/8/4p3/6Pq/5P2/PPPPP2P/RNBQKBNR w KQkq - 1 3", MIN),
        ("k7/2Q5/1K6/8/8/8/8/8 b - - 0 1", 0),
        ("k7/8/1K6/8/8/8/8/7R w - - 100 80", 0),
    ],
)
def test_mate_stalemate_and_fifty_moves_end_the_game(fen, score):
    assert (Chess(fen).is_over, Chess(fen).moves, Chess(fen).score) == (True, (), score)


def test_the_tree_of_a_mate_in_two_fits_the_screen():
    search = trace(limited_alphabeta, Chess("k7/8/2K5/8/8/8/8/1R6 w - - 0 1"), 3, lambda _: 0)
    picture = search.draw()
    assert search.result == 1 and picture.svg.count("<image") > 5
    assert picture.height <= 720 and picture.width <= 900


def test_it_keeps_the_promises_of_a_position():
    assert check_game(Chess("k7/8/1K6/8/8/8/8/7R w - - 96 80"), games=3).problem == ""


def test_every_move_is_clicked_from_its_square_to_its_goal():
    """The start has castling on both sides, a capture in passing and promotions."""
    rng, position = Random(0), Chess("r3k2r/1P4p1/8/3pP3/8/8/6p1/R3K2R w KQkq d6 0 1")
    assert {"O-O-O", "exd6", "bxa8=N"} <= set(position.moves)
    for _ in range(15):
        routes = appearance_of(position).clicks.routes
        for name in position.moves:
            move = position.board.parse_san(name)
            ends = move.from_square, move.to_square
            route = tuple((7 - chess.square_rank(end), chess.square_file(end)) for end in ends)
            assert name in routes[route] and len(routes[route]) == (4 if move.promotion else 1)
        position = position.play(rng.choice(position.moves))
