"""The file that holds a tournament's games."""

import json
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from ttt_edu.arena.referee import Record
from ttt_edu.games import Position
from ttt_edu.games.checks import require_position
from ttt_edu.games.position import Move
from ttt_edu.grading.contest_game import moves_by_name

__all__ = ["load_games"]

FORMAT, VERSION = "ttt-edu games", 1


def as_json(games: Sequence[Record], settings: dict[str, float]) -> str:
    kind = type(games[0].start).__name__
    heading = {"format": FORMAT, "version": VERSION, "game": kind, "settings": settings}
    return json.dumps({**heading, "games": list(map(as_entry, games))}, ensure_ascii=False)


def as_entry(game: Record) -> dict[str, object]:
    entry = {**vars(game), "moves": [str(move) for move in game.moves]}
    del entry["start"]
    return entry


def from_entry(entry: dict[str, Any], start: Position) -> Record:
    return Record(**{**entry, "start": start, "moves": _moves(entry["moves"], start)})


def load_games(path: str | PathLike[str], start: Position) -> list[Record]:
    """Read the games.json of `ttt-edu tournament`, played from `start`, ready for `review`.

    >>> from tempfile import TemporaryDirectory
    >>> from ttt_edu import Board
    >>> with TemporaryDirectory() as folder:
    ...     path = Path(folder, "games.json")
    ...     _ = path.write_text('''{"format": "ttt-edu games", "version": 1, "game": "Board",
    ...         "games": [{"x": "ada", "o": "bo", "winner": "ada", "forfeit": "",
    ...                    "moves": ["0", "3", "1", "4", "2"]}]}''')
    ...     game = load_games(path, Board())[0]
    >>> game.winner, game.moves
    ('ada', (0, 3, 1, 4, 2))
    """
    require_position(start)
    try:
        saved = json.loads(Path(path).expanduser().read_bytes())
        if saved["format"] != FORMAT:
            raise KeyError("format")
        if saved["version"] != VERSION:
            raise ValueError(f"{path} is in version {saved['version']} of the format. Upgrade.")
        if saved["game"] != type(start).__name__:
            raise ValueError(f"{path} holds games of {saved['game']}. Give the start of that game.")
        return [from_entry(entry, start) for entry in saved["games"]]
    except (json.JSONDecodeError, UnicodeError, KeyError, TypeError, RecursionError) as error:
        raise ValueError(f"{path} is damaged, or is not a tournament's games.json.") from error


def _moves(names: Sequence[str], position: Position) -> tuple[Move, ...]:
    moves = []
    for name in names:
        if name not in (legal := moves_by_name(position)):
            raise ValueError(
                f"The move {name!r} is illegal at {position!r}. Give the tournament's own start."
            )
        moves.append(legal[name])
        position = position.play(legal[name])
    return tuple(moves)
