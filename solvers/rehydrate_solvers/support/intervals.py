"""The widths of 95% intervals."""

import math
from collections.abc import Sequence
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray


def standard_errors(samples: float = math.inf, together: int = 1) -> float:
    """How many of them an interval reaches to each side, by Student's distribution.

    `together` intervals hold at once, by Bonferroni's rule.
    """
    level = 1 - 0.025 / together
    if samples == math.inf:
        return NormalDist().inv_cdf(level)
    from scipy.special import stdtrit

    return float(stdtrit(samples - 1, level))


def margin_of(samples: Sequence[float] | NDArray[np.float64]) -> float:
    """Half the width of the interval for the mean of two or more independent samples."""
    return standard_errors(len(samples)) * float(np.std(samples, ddof=1)) / math.sqrt(len(samples))


def wilson(share: float, samples: int) -> tuple[float, float]:
    """Wilson's (1927) interval for a share, which holds near 0 and 1 too."""
    pull = standard_errors() ** 2 / samples
    centre = (share + pull / 2) / (1 + pull)
    margin = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return max(0.0, centre - margin), min(1.0, centre + margin)
