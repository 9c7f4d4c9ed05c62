"""A round-robin: a match between every two players."""

from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import dataclass
from itertools import combinations

from ttt_edu._display.picture import Picture
from ttt_edu._playing.players import name_of, unused_name
from ttt_edu._running import progress_bar
from ttt_edu.arena.levels import player_or_level
from ttt_edu.arena.match_pictures import costs_picture, tournament_picture
from ttt_edu.arena.matches import Match, checked_games, play_games, tally
from ttt_edu.arena.referee import Record, Referee, forfeit_notes
from ttt_edu.arena.scoring import Tally, fit_ratings
from ttt_edu.games import Board, Player, Position
from ttt_edu.games.checks import require_position

MOST_PLAYERS = 64


def tournament(
    players: Mapping[str, Player | str] | Iterable[Player | str],
    start: Position = Board(),  # noqa: B008  A board never changes.
    *,
    games: int = 40,
    seed: int | None = 0,
    seconds: float = 10,
) -> "Tournament":
    """Play a match of `games` between every two `players`: a list, or a dictionary by name.

    The other arguments, and the rules on forfeits, are those of `match`.

    >>> results = tournament(["random", "medium", "perfect"], games=20)
    >>> list(results.standings)
    ['perfect', 'medium', 'random']
    >>> results.match("perfect", "random").losses
    0
    """
    require_position(start)
    games = checked_games(games)
    if isinstance(players, str) or not isinstance(players, Iterable):
        raise TypeError('Give the players in a list, as in tournament([my_player, "easy"]).')
    named: dict[str, Player] = {}
    given = players.items() if isinstance(players, Mapping) else ((None, p) for p in players)
    for name, each in given:
        _require_room(named)
        player = player_or_level(
            each, start, "A player" if name is None else f"The player {name!r}"
        )
        named[unused_name(name_of(player) if name is None else str(name), named)] = player
    if len(named) < 2:
        raise ValueError('A tournament needs two players or more. Add a level, such as "medium".')
    return Tournament(Referee(named, start, seconds), games, seed, {})


def _require_room(players: Mapping[str, Player]) -> None:
    if len(players) >= MOST_PLAYERS:
        raise ValueError(f"A tournament holds {MOST_PLAYERS} players. Split them into groups.")


@dataclass(frozen=True)
class Standing(Tally):
    """A player's results against all the others. Equal ratings share a rank."""

    rating: float
    forfeits: int
    seconds_a_move: float | None  # None if it never moved.
    rank: int


class Tournament:
    """`standings` maps each name to its Standing, best first. `games` holds every Record."""

    def __init__(
        self,
        referee: Referee,
        games: int,
        seed: int | None,
        played: Mapping[tuple[str, str], list[Record]],
    ) -> None:
        self._referee, self._length, self._seed, self._played = referee, games, seed, dict(played)
        names = list(referee.players)
        unplayed = [pair for pair in combinations(names, 2) if pair not in played]
        with progress_bar("Tournament", len(unplayed) * games, "games") as bar:
            for pair in unplayed:
                self._played[pair] = play_games(referee, *pair, games, seed, bar.update)
        self.games = [game for pair in combinations(names, 2) for game in self._played[pair]]
        rows = {a: {b: self.match(a, b) for b in names if b != a} for a in names}
        ratings = fit_ratings(rows)
        self.standings: dict[str, Standing] = {}
        # Rounding keeps players with equal results in the order in which they were given.
        rounded = {name: round(ratings[name], 2) for name in names}
        for name in sorted(names, key=lambda name: -rounded[name]):
            own = [game for each in rows[name].values() for game in each.games]
            total, moves = tally(name, own), referee.moves_made[name]
            self.standings[name] = Standing(
                total.wins,
                total.draws,
                total.losses,
                ratings[name],
                forfeits=sum(name in game.reasons for game in own),
                seconds_a_move=referee.time_taken[name] / moves if moves else None,
                rank=1 + sum(other > rounded[name] for other in rounded.values()),
            )

    def match(self, player: str, opponent: str) -> Match:
        """Return the match between two of the players, as `player` saw it."""
        games = self._played.get((player, opponent)) or self._played.get((opponent, player))
        if not games:
            names = ", ".join(map(repr, self._referee.players))
            raise ValueError(f"{player!r} did not play {opponent!r}. Name two of {names}.")
        return Match.of(player, opponent, games)

    def enter(self, player: Player | str, name: str | None = None) -> "Tournament":
        """Return a new tournament with `player` added. Only its own matches need playing."""
        _require_room(self._referee.players)
        player = player_or_level(player, self._referee.start)
        name = unused_name(name_of(player) if name is None else str(name), self.standings)
        referee = copy(self._referee)
        referee.players = {**referee.players, name: player}
        referee.time_taken = {**referee.time_taken, name: 0.0}
        referee.moves_made, referee.withdrawn = copy(referee.moves_made), copy(referee.withdrawn)
        return Tournament(referee, self._length, self._seed, self._played)

    @property
    def forfeits(self) -> list[Record]:
        """The games that a player gave up."""
        return [game for game in self.games if game.forfeit]

    def costs(self) -> Picture:
        """Draw how long each player took over a move, on average."""
        return costs_picture(self)

    def __repr__(self) -> str:
        lines = [
            f"{standing.rank}. {name}, rated {standing.rating:.0f}, {standing}."
            for name, standing in self.standings.items()
        ]
        return "\n".join([*lines, *forfeit_notes(self.games)])

    def _repr_html_(self) -> str:
        return tournament_picture(self)._repr_html_()
