"""Means and shares of independent samples, with 95% intervals."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.arguments import names_wrong_types
from rehydrate_solvers.support.intervals import margin_of, wilson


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
    numbers = [float(sample) for sample in samples]
    if len(numbers) < 2:
        raise RehydrateError("An interval needs two samples or more.")
    mean, margin = math.fsum(numbers) / len(numbers), margin_of(numbers)
    return Estimate(mean, mean - margin, mean + margin)


@names_wrong_types
def share_of(events: Iterable[object]) -> Estimate:
    """The share that are true, with Wilson's interval, which holds near 0 and 1 too."""
    truths = [bool(event) for event in events]
    if not truths:
        raise RehydrateError("A share needs one sample or more.")
    share = sum(truths) / len(truths)
    return Estimate(share, *wilson(share, len(truths)))
