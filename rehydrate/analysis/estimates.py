"""Means and shares of independent samples, with 95% intervals."""

import math
from collections.abc import Iterable
from statistics import NormalDist
from typing import NamedTuple

from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.arguments import names_wrong_types

_Z = NormalDist().inv_cdf(0.975)


class Estimate(NamedTuple):
    """With a format, as in f"{estimate:.0%}", it reads "53% (50% to 56%)"."""

    mean: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        return "{} ({} to {})".format(*(format(number, spec or ".3g") for number in self))


@names_wrong_types
def mean_of(samples: Iterable[float]) -> Estimate:
    """The mean, with Student's interval."""
    from rehydrate_solvers.arena.ratings import standing

    numbers = [float(sample) for sample in samples]
    if len(numbers) < 2:
        raise RehydrateError("An interval needs two samples or more.")
    _, mean, low, high = standing("", numbers)
    assert low is not None
    assert high is not None
    return Estimate(mean, low, high)


@names_wrong_types
def share_of(events: Iterable[object]) -> Estimate:
    """The share that are true, with Wilson's interval, which holds near 0 and 1 too."""
    truths = [bool(event) for event in events]
    if not truths:
        raise RehydrateError("A share needs one sample or more.")
    count, share = len(truths), sum(truths) / len(truths)
    pull = _Z**2 / count
    centre = (share + pull / 2) / (1 + pull)
    margin = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return Estimate(share, max(0.0, centre - margin), min(1.0, centre + margin))
