"""Which move a level makes when it slips. A kernel may compile this, so it is kept plain."""

import math


def slip_weight(value: float, best: float, worst: float, temperature: float) -> float:
    """A loss of `temperature` times the worst move's makes a move e times rarer."""
    return math.exp((value - best) / (temperature * (best - worst if best > worst else 1.0)))
