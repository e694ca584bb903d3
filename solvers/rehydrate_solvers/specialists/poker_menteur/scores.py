"""From rounds to the match. Rounds are alike, and winning one is never worse than losing it."""

import math
import random
import statistics
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rehydrate_solvers.budget import Budget
from rehydrate_solvers.tables.rows import Array


class RoundValues(NamedTuple):
    """What a round is worth to one player, from -1 to 1."""

    starting: float
    following: float


def match_values(target: int, rounds: RoundValues) -> Array:
    """[own penalties, the other's, 0 if the player starts the next round and else 1]."""
    values = np.zeros((target + 1, target + 1, 2))
    values[target], values[:, target] = -1, 1
    wins = (1 + np.array(rounds)) / 2
    for total in range(2 * target - 2, -1, -1):
        own = np.arange(max(0, total - target + 1), min(total, target - 1) + 1)
        other = total - own
        won, lost = values[own, other + 1, 1], values[own + 1, other, 0]
        values[own, other] = lost[:, None] + wins * (won - lost)[:, None]
    return values


def match_gain(target: int, rounds: RoundValues) -> float:
    """What these rounds are worth over a match, as the mean of both seats."""
    return float(match_values(target, rounds)[0, 0].mean())


class LowerBound(NamedTuple):
    """What one exploiter won in each seat's round, as means with their standard errors."""

    means: RoundValues
    errors: RoundValues
    rounds: int  # in each seat

    def interval(self, target: int) -> tuple[float, float]:
        """95% for its gain over a match. The strategy's exploitability is at least that gain."""
        gain, (starting, following) = match_gain(target, self.means), self.means
        shifted = [
            RoundValues(starting + self.errors.starting, following),
            RoundValues(starting, following + self.errors.following),
        ]
        error = math.hypot(*(match_gain(target, values) - gain for values in shifted))
        spread = 1.96 * error  # rounded as in the stored tables, which `verify` compares with
        return gain - spread, gain + spread


def sampled_bound(
    played: Callable[[bool, random.Random], float], rounds: int, seed: int, budget: Budget
) -> LowerBound:
    """`played` gives the exploiter's return in a round that it starts, or does not."""
    results: list[list[float]] = [[], []]
    for number in range(rounds):
        budget.report("Measuring how far it can be beaten", number, rounds)
        budget.spend(0)
        for seat, returns in enumerate(results):
            returns.append(played(seat == 0, random.Random(f"{seed} {number} {seat}")))
    means = RoundValues(*map(statistics.fmean, results))
    errors = RoundValues(*(statistics.stdev(part) / math.sqrt(rounds) for part in results))
    return LowerBound(means, errors, rounds)
