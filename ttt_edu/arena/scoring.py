"""From counts of games to intervals and ratings."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import log10, sqrt
from statistics import NormalDist, fmean, geometric_mean

AVERAGE_RATING = 1500


@dataclass(frozen=True)
class Tally:
    """One player's results. A win earns one point and a draw earns half."""

    wins: int
    draws: int
    losses: int

    @property
    def played(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def share(self) -> float:
        """The fraction of the points that the player took."""
        return (self.wins + self.draws / 2) / self.played

    @property
    def interval(self) -> tuple[float, float]:
        """A 95% confidence interval for the share that it would take in the long run."""
        # Without these four imaginary games, a run of equal results would claim certainty.
        padded = Tally(self.wins + 2, self.draws, self.losses + 2)
        mean_square = (padded.wins + padded.draws / 4) / padded.played
        error = sqrt((mean_square - padded.share**2) / padded.played)
        margin = NormalDist().inv_cdf(0.975) * error
        return max(0.0, padded.share - margin), min(1.0, padded.share + margin)

    def __str__(self) -> str:
        low, high = self.interval
        return (
            f"won {self.wins:,}, drew {self.draws:,}, lost {self.losses:,}: "
            f"{self.share:.1%} of the points (95% interval {low:.1%} to {high:.1%})"
        )


def fit_ratings(tallies: Mapping[str, Mapping[str, Tally]]) -> dict[str, float]:
    """Return the Elo-scale ratings that best explain `tallies[player][opponent]`.

    This is the Bradley-Terry model, in which a player of strength a expects a share of
    a / (a + b) against one of strength b. Each strength is rescaled in turn until the player's
    expected points equal its real ones. Unlike Elo's running update, it ignores the order of play.
    """
    strengths = dict.fromkeys(tallies, 1.0)
    settled = False
    while not settled:
        before = dict(strengths)
        for name, row in tallies.items():
            # One imaginary draw in each match keeps the rating of a clean sweep finite.
            points = sum(tally.wins + (tally.draws + 1) / 2 for tally in row.values())
            own = strengths[name]
            # A game that both gave up says nothing about which is stronger.
            games = {to: t.wins + t.draws + tallies[to][name].wins + 1 for to, t in row.items()}
            expected = sum(games[to] * own / (own + strengths[to]) for to in row)
            strengths[name] *= points / expected
        middle = geometric_mean(strengths.values())
        strengths = {name: strength / middle for name, strength in strengths.items()}
        settled = fmean(abs(strengths[name] / before[name] - 1) for name in strengths) < 1e-8
    return {name: AVERAGE_RATING + 400 * log10(strength) for name, strength in strengths.items()}
