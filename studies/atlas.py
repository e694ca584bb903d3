"""The size, length, seat advantage, luck and skill of every game: results/atlas.csv.

The settings are those of results/strength.csv: one round, where a match has several.
notebooks/10_atlas.ipynb defines each measure.
"""

import os
import statistics
import tempfile

import numpy as np

import rehydrate
from playing import SEED, Club, Tally, columns, mean_edge, share
from rehydrate.analysis import Estimate, mean_of, read_result, share_of
from rehydrate.catalog import solved_status
from working import for_each_number
from writing import write_csv

USUAL_DEALS, RANDOM_DEALS, RESAMPLES = 1000, 400, 1000
DEALS = {"gops": 400, "poker_menteur": 400, "put": 200}  # whose players are slow


def size(games: list[Tally]) -> dict[str, float]:
    """From random play. The mean of the products is Knuth's (1975) estimate of the ways to play.

    It leans on rare, huge products. The mean of their logarithms is steady, and is a lower bound.
    """
    digits = np.array([game.digits for game in games])
    knuth = digits.max() + np.log10(np.mean(10 ** (digits - digits.max())))
    cut_off = statistics.fmean(game.cut_off for game in games)
    return columns("size", mean_of(digits)) | {"size_knuth": knuth, "random_cut_off": cut_off}


def self_play(games: list[Tally]) -> dict[str, float]:
    counts = np.array([(game.digits, game.decisions) for game in games])
    branching = resampled(lambda rows: 10 ** (rows[:, 0].sum() / rows[:, 1].sum()), counts)
    return (
        columns("decisions", mean_of(game.decisions for game in games))
        | columns("branching", branching)
        | columns("edge", mean_edge(games))
        | columns("drawn", share_of(game.drawn for game in games))
        | columns("cut_off", share_of(game.cut_off for game in games))
    )


def luck_and_skill(club: Club, level: list[Tally]) -> dict[str, float]:
    """Replays the deals of `level` twice: the first seat alone takes care, and then all but it."""
    line_ups = (("sensible", "careless"), ("careless", "sensible"))
    plays = [*(club.tallies(len(level), *line_up) for line_up in line_ups), level]
    shares = np.array([[share(game) for game in deal] for deal in zip(*plays, strict=True)])
    skill = mean_of(shares[:, 0] - shares[:, 1])
    return columns("skill", skill) | columns("luck", resampled(fixed_by_the_deal, shares))


def fixed_by_the_deal(shares: np.ndarray) -> float:
    """The part of the variance of `shares[deal, play]` that two plays of a deal have in common."""
    common = np.cov(shares.T)[np.triu_indices(shares.shape[1], 1)].mean()
    return common / shares.var(ddof=1) if shares.var() else 0.0


def resampled(statistic, samples: np.ndarray) -> Estimate:
    """With the 95% percentile interval of Efron's bootstrap."""
    picks = np.random.RandomState(SEED).randint(len(samples), size=(RESAMPLES, len(samples)))
    low, high = np.quantile([statistic(samples[pick]) for pick in picks], [0.025, 0.975])
    return Estimate(float(statistic(samples)), float(low), float(high))


def row(number: int) -> dict[str, object]:
    name = rehydrate.game_names()[number]
    club = Club(read_result("strength").set_index("game").setting[name])
    about, deals = club.game.about, DEALS.get(name, USUAL_DEALS)
    cells = {"game": name, "title": about.title, "designer": about.designer}
    cells |= {
        "setting": club.setting,
        "players": club.seats,
        "standing": solved_status(name).headline,
    }
    cells |= {"player": club.sensible.kind, "deals": deals, "replayed_deals": deals // 2}
    cells |= size(club.tallies(RANDOM_DEALS, "random"))
    games = club.tallies(deals, "sensible")
    return cells | self_play(games) | luck_and_skill(club, games[: deals // 2])


def main() -> None:
    with tempfile.TemporaryDirectory() as empty:
        os.environ["REHYDRATE_CACHE"] = empty  # so that bots find only the shipped tables
        write_csv("atlas", for_each_number(row, len(rehydrate.game_names()), "Playing games"))


if __name__ == "__main__":
    main()
