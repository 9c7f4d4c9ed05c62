from random import Random

import pytest
from checkers import QUIET_LIMIT, Checkers

from ttt_edu import MAX, MIN, ConnectFour, trace
from ttt_edu.drawing import game_tree
from ttt_edu.search import limited_alphabeta


def sequences(position, depth):
    if depth == 1:
        return len(position.moves)
    return sum(sequences(position.play(move), depth - 1) for move in position.moves)


def test_the_published_move_counts():
    counts = [sequences(Checkers(), depth) for depth in range(1, 8)]
    assert counts == [7, 49, 302, 1469, 7361, 36768, 179740]


def test_the_opening_moves_have_their_usual_names():
    assert Checkers().moves == ("9-13", "9-14", "10-14", "10-15", "11-15", "11-16", "12-16")


def test_a_jump_is_forced_but_need_not_be_the_longest():
    position = Checkers.of({1: "b", 10: "b", 14: "w", 15: "w", 23: "w"})
    assert set(position.moves) == {"10x17", "10x19x26"}
    assert position.play("10x19x26").pieces == {1: "b", 14: "w", 26: "b"}


def test_a_man_does_not_jump_backwards():
    assert Checkers.of({18: "b", 14: "w"}).moves == ("18-22", "18-23")


def test_crowning_ends_the_move():
    position = Checkers.of({22: "b", 26: "w", 27: "w"})
    assert position.moves == ("22x31",)
    assert position.play("22x31").pieces == {27: "w", 31: "B"}


def test_a_king_may_jump_round_to_where_it_began():
    position = Checkers.of({10: "B", 14: "w", 15: "w", 22: "w", 23: "w"})
    assert set(position.moves) == {"10x17x26x19x10", "10x19x26x17x10"}
    assert position.play("10x17x26x19x10").pieces == {10: "B"}


def test_a_side_that_cannot_move_has_lost():
    blocked = Checkers.of({5: "w", 1: "b"}, MIN)
    assert (blocked.is_over, blocked.moves, blocked.score) == (True, (), MAX)


def test_kings_that_only_shuffle_draw_at_the_limit():
    position = Checkers.of({1: "B", 32: "W"})
    for move in ["1-5", "32-28", "5-1", "28-32"] * (QUIET_LIMIT // 4):
        position = position.play(move)
    assert (position.is_over, position.moves, position.score) == (True, (), 0)


def test_a_man_or_a_jump_starts_the_count_again():
    assert Checkers(quiet=QUIET_LIMIT - 1).play("11-15").quiet == 0
    kings = Checkers.of({10: "B", 14: "W", 32: "W"}).squares
    assert Checkers(kings, quiet=QUIET_LIMIT - 1).play("10x17").quiet == 0


def test_the_rules_are_the_same_for_both_sides():
    rng = Random(0)
    for _ in range(20):
        position = Checkers()
        while not position.is_over:
            mirror = position.squares[::-1].translate(str.maketrans("bBwW", "wWbB"))
            assert len(Checkers(mirror, -position.turn).moves) == len(position.moves)
            position = position.play(rng.choice(position.moves))


@pytest.mark.parametrize(
    "make",
    [
        lambda: Checkers().play("11-18"),
        lambda: Checkers().play([11, 15]),
        lambda: Checkers("bw"),
        lambda: Checkers("b" * 15 + "x" + "w" * 16),
        lambda: Checkers.of({0: "b"}),
    ],
)
def test_bad_input_is_refused(make):
    with pytest.raises(ValueError, match=r"legal|square"):
        make()


@pytest.mark.parametrize(
    "start",
    [
        Checkers(),
        Checkers.of({1: "b", 32: "w"}),
        ConnectFour(),
        ConnectFour.from_notation("373324323716577723545567445522412614"),
    ],
)
def test_a_tree_of_large_boards_fits_the_screen(start):
    search = trace(limited_alphabeta, start, 4, lambda position: 0)
    for picture in (search.draw(), game_tree(start)):
        assert 400 < picture.height <= 720 and picture.width <= 900
