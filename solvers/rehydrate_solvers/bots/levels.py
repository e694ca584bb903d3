"""How often, and how badly, each level strays from the advice."""

import csv
import functools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyspiel

from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_solvers.support.slips import slip_weight
from rehydrate_solvers.tables.cache import results_folder


class Level(NamedTuple):
    slip: float  # how often it picks by temperature instead of playing the advice
    temperature: float  # a loss of this share of the worst move's makes a move e times rarer

    def slip_odds(self, values: Sequence[float | None]) -> list[float]:
        """Small mistakes are likelier than gross ones. An unvalued move counts as the worst."""
        known = [value for value in values if value is not None] or [0.0]
        best, worst = max(known), min(known)
        filled = [worst if value is None else value for value in values]
        weights = [slip_weight(value, best, worst, self.temperature) for value in filled]
        return [weight / sum(weights) for weight in weights]


LEVELS = {
    "random": Level(1.0, math.inf),
    "easy": Level(0.7, 0.6),
    "medium": Level(0.4, 0.3),
    "hard": Level(0.15, 0.15),
    "best": Level(0.0, 0.0),
}


def level_in(game: pyspiel.Game, name: str) -> Level:
    """Our own games have measured slips, and the others those of LEVELS."""
    is_ours = isinstance(game, CardGame) and game.is_built_in
    slip = _measured().get(game.about.name, {}).get(name) if is_ours else None
    return level_with(float(slip)) if slip else LEVELS[name]


def level_with(slip: float) -> Level:
    """Its temperature lies between those of the usual levels."""
    slips, temperatures = zip(
        *sorted(level for level in LEVELS.values() if level.slip), strict=True
    )
    coolness = float(np.interp(slip, slips, np.reciprocal(temperatures)))
    return Level(slip, 1 / coolness if coolness else math.inf)


@functools.cache
def _measured() -> dict[str, dict[str, str]]:
    path = results_folder() / "levels.csv"
    lines = path.read_text("utf-8").splitlines() if path.is_file() else []
    return {row["game"]: row for row in csv.DictReader(lines)}
