"""What a player is called in a result."""

import sys

from ttt_edu import MIN, as_player
from ttt_edu.arena import find_losses, tournament


def test_a_lambda_goes_by_the_notebooks_name_for_it(monkeypatch):
    hasty = as_player(lambda cells: cells.index(" "), list("XO       "))
    first, unnamed = (lambda board: board.moves[0]), (lambda board: board.moves[-1])
    for name, value in {"_": hasty, "hasty": hasty, "first": first}.items():
        monkeypatch.setitem(vars(sys.modules["__main__"]), name, value)
    assert repr(find_losses(hasty, MIN)).startswith("As O, hasty can lose")
    assert set(tournament([hasty, first, unnamed], games=2).standings) == {
        "hasty",
        "first",
        "player",
    }
