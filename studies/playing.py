"""Whole games between quick players of several styles. `sweep` plays only the sensible one.

A deal's number seeds its shuffles and its players' lots, so two settings or two line-ups can meet
the same cards. Nothing goes by the clock, so every game repeats.
"""

import math
import random
from collections.abc import Sequence

import rehydrate
from rehydrate.analysis import Estimate, share_of
from rehydrate_games.parts.spiel.game import CardState
from rehydrate_solvers.bots.quick import Player, QuickPlayer, at_random
from rehydrate_solvers.deals import Dealer
from rehydrate_solvers.sweep import tally
from rehydrate_solvers.sweep.tally import Tally

SEED = 0
SLIP = 0.25  # the share of a careless player's moves that are random


def share(game: Tally, seat: int = 0) -> float:
    """Of the win, which those with the top return split."""
    top = max(game.returns)
    return (game.returns[seat] == top) / game.returns.count(top)


def edge(game: Tally, seat: int = 0) -> float:
    """A seat's share of the win, less a fair share."""
    return share(game, seat) - 1 / len(game.returns)


class Club:
    """Plays one setting of a game in any of the styles."""

    def __init__(self, setting: str) -> None:
        self.setting, self.game = setting, rehydrate.load_game(setting)
        self.seats, self.sensible = self.game.num_players(), QuickPlayer(self.game, SEED)
        self.styles: dict[str, Player] = {
            "sensible": self.sensible.move,
            "careless": self.carelessly,
            "random": at_random,
        }

    def tallies(self, deals: int, first: str, others: str | None = None) -> list[Tally]:
        """Deals 0, 1 and so on, with one style in the first seat and one in the rest."""
        line_up = (first, *[others or first] * (self.seats - 1))
        return [self.tally(line_up, deal) for deal in range(deals)]

    def tally(self, line_up: Sequence[str], deal: int) -> Tally:
        rngs = [random.Random(f"{SEED} {deal} {seat} {line_up[:2]}") for seat in range(self.seats)]
        players = [self.styles[style] for style in line_up]
        return tally.play(self.game, players, Dealer(f"{SEED} {deal}"), rngs)[0]

    def carelessly(self, state: CardState, seat: int, rng: random.Random) -> int:
        return (at_random if rng.random() < SLIP else self.sensible.move)(state, seat, rng)


def mean_edge(games: Sequence[Tally], seat: int = 0) -> Estimate:
    """With Wilson's interval, as Student's is too narrow for a seat that seldom wins."""
    wins, fair = math.fsum(share(game, seat) for game in games), 1 / len(games[0].returns)
    fewer, more = (
        share_of(deal < whole(wins) for deal in range(len(games)))
        for whole in (math.floor, math.ceil)
    )
    return Estimate(wins / len(games) - fair, fewer.low - fair, more.high - fair)


def columns(name: str, estimate: Estimate) -> dict[str, float]:
    """For a row of a result."""
    return dict(zip((name, f"{name}_low", f"{name}_high"), estimate, strict=True))
