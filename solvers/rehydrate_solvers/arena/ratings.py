"""From the scores of many deals to means and ratings, with 95% intervals.

A deal is the unit of every interval, since the games of one deal are not independent.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rehydrate_solvers.arena.match import Sheet
from rehydrate_solvers.support.intervals import margin_of, standard_errors
from rehydrate_solvers.tables.rows import Array

ELO = 400 / math.log(10)  # points for each unit of log odds
NEWTON_STEPS = 50


class Standing(NamedTuple):
    name: str
    mean: float  # return for each game
    low: float | None  # of the 95% interval, which one deal cannot give
    high: float | None


class Rating(NamedTuple):
    points: float  # on Elo's scale, and 0 on average
    margin: float | None  # half the width of the 95% interval


class Pace(NamedTuple):
    """Of the moves with a choice."""

    seconds: float  # of CPU time for each
    simulations: float | None  # for each, of a baseline
    moves: int


def standing(
    name: str,
    samples: Sequence[float] | Array,
    limits: tuple[float, float] | None = None,
    together: int = 1,
) -> Standing:
    """The mean of independent samples, with Student's interval. No sample can pass `limits`.

    `together` such intervals hold at once.
    """
    mean, count = math.fsum(samples) / len(samples), len(samples)
    if count == 1:
        return Standing(name, mean, None, None)
    margin = margin_of(samples) * standard_errors(count, together) / standard_errors(count)
    if limits is None:
        return Standing(name, mean, mean - margin, mean + margin)
    if margin < 1e-12:
        # Equal samples show no spread, yet a result as common as this may have been missed.
        missed = 1 - (0.025 / together) ** (1 / count)
        return Standing(name, mean, *(mean + missed * (limit - mean) for limit in limits))
    return Standing(name, mean, max(mean - margin, limits[0]), min(mean + margin, limits[1]))


def paces(sheets: Sequence[Sheet]) -> list[Pace]:
    work = np.sum([sheet.work for sheet in sheets], axis=0).tolist()
    return [
        Pace(seconds / (moves or 1), simulations / (moves or 1) or None, round(moves))
        for moves, seconds, simulations, _ in work
    ]


def ratings(wins: Array) -> list[Rating]:
    """Bradley and Terry's (1952) strengths from `wins[deal, bot, other]`.

    Each pair is also credited with one tie, which keeps an unbeaten bot's rating finite.
    """
    deals, bots = wins.shape[:2]
    won = wins.sum(axis=0) + (1 - np.eye(bots)) / 2
    met, strength = won + won.T, np.zeros(bots)
    for _ in range(NEWTON_STEPS):
        expected = 1 / (1 + np.exp(strength - strength[:, None]))
        weight = met * expected * expected.T
        covariance = np.linalg.pinv(np.diag(weight.sum(axis=1)) - weight, 1e-12, hermitian=True)
        strength += np.clip(covariance @ (won - met * expected).sum(axis=1), -1, 1)
    points = (ELO * (strength - strength.mean())).tolist()
    if deals == 1:
        return [Rating(bot, None) for bot in points]
    # The spread between deals, but never less than the model's own: a clean sweep has none.
    pulls = (wins - (wins + wins.transpose(0, 2, 1)) * expected).sum(axis=2) @ covariance
    variance = np.maximum(deals * pulls.var(axis=0, ddof=1), covariance.diagonal())
    margins = (ELO * standard_errors(deals) * np.sqrt(variance)).tolist()
    return [Rating(*bot) for bot in zip(points, margins, strict=True)]
