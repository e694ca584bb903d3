"""A trained strategy in a table: its arrays, its answers, and checking its evidence."""

import math
import threading
from collections.abc import Iterator

import numpy as np
import pyspiel

from rehydrate_solvers.budget import Budget
from rehydrate_solvers.driver import NO_GAME_ENDED
from rehydrate_solvers.self_play.actors import SIMULATOR, Actor, actor_for
from rehydrate_solvers.self_play.features import BY_VERB, kind_for
from rehydrate_solvers.self_play.learner import Learner
from rehydrate_solvers.self_play.network import ROWS, zero_rows
from rehydrate_solvers.self_play.rows import WIDTH
from rehydrate_solvers.self_play.trial import Trial
from rehydrate_solvers.simulators import simulation_of
from rehydrate_solvers.support import spiel
from rehydrate_solvers.support.spiel import State
from rehydrate_solvers.tables.header import is_number
from rehydrate_solvers.tables.reader import Answer, Reader, rows_in_self_play
from rehydrate_solvers.tables.rows import Array, Row
from rehydrate_solvers.tables.table import StrategyTable
from rehydrate_solvers.tables.verdict import Verdict

CHECKING_LUCK = 1 << 61  # no training or trial has it
RESPONSE = "response"  # the method of a network that learned against one bot
DOUBTFUL = 5  # standard errors between a claim and a fresh trial


def packed(weights: Array, updates: Array) -> dict[str, Array]:
    """In 16 bits. A feature that was never met is left out, and so counts for nothing."""
    rows = np.flatnonzero(updates)
    scale = np.abs(weights[rows]).max(axis=1, initial=1e-9) / np.float32(32767)
    whole = np.rint(weights[rows] / scale[:, None]).astype(np.int16)
    return {"network.rows": rows.astype(np.int32), "network.scale": scale, "network.weights": whole}


def unpacked(arrays: dict[str, Array]) -> Array:
    rows, scale, whole = (arrays[f"network.{name}"] for name in ("rows", "scale", "weights"))
    is_sound = rows.dtype == np.int32 and whole.dtype == np.int16 and np.all(abs(scale) < 1)
    if not (is_sound and (*rows.shape, WIDTH) == (*scale.shape, WIDTH) == whole.shape):
        raise ValueError("its network has the wrong shape")
    if rows.ndim != 1 or np.any((rows < 0) | (rows >= ROWS)):
        raise ValueError("its network has rows that none has")
    weights = zero_rows(ROWS)
    weights[rows] = whole * scale[:, None]
    return weights


def take_over(learner: Learner, table: StrategyTable) -> None:
    """Start from a stored network."""
    rows = table.extras["network.rows"]
    learner.weights[rows], learner.updates[rows] = unpacked(table.extras)[rows], 1


class Network(Reader):
    can_go_on = True

    def __init__(self, game: pyspiel.Game, table: StrategyTable) -> None:
        self.game, self.table, self.weights = game, table, unpacked(table.extras)
        self.kind, self.unit = (table.header.settings[name] for name in ("features", "unit"))
        kinds = kind_for(game), kind_for(game, BY_VERB)
        fits = simulation_of(game) if self.kind == SIMULATOR else self.kind in kinds
        if not (fits and is_number(self.unit) and self.unit > 0):
            raise ValueError("its features are not its game's")
        counts = (table.header.settings[name] for name in ("decisions", "iterations"))
        if not all(type(count) is int and 0 <= count < 2**62 for count in counts):
            raise ValueError("its training makes no sense")
        self._own, self.is_played_as_it_is = threading.local(), table.method == RESPONSE

    def answer(self, position: State, player: int, budget: Budget) -> Answer:
        if not hasattr(self._own, "actor"):
            self._own.actor = self._new_actor()
        odds, values = self._own.actor.opinion(self.weights, position, player)
        values = np.clip(values, self.game.min_utility(), self.game.max_utility())
        labels = spiel.labels_of(position, player)
        row = Row(player, "", list(labels), list(labels.values()), odds.tolist(), values.tolist())
        return Answer(row, "estimated")

    def rows(self) -> Iterator[Row]:
        return rows_in_self_play(self.game, self)

    def verify(self, budget: Budget, quick: bool) -> Verdict:
        """Plays fresh games, and compares them with those that the header tells of."""
        verdict = Verdict(unchecked=["No exploitability is claimed."])
        if self.table.status != "estimated" or self.table.method not in ("self-play", RESPONSE):
            return Verdict(
                [f"Self-play cannot have made a {self.table.method} table {self.table.status}."]
            )
        evidence, seats = self.table.header.evidence, self.game.num_players()
        if evidence == {"notes": [NO_GAME_ENDED]} and not any(self.table.values):
            verdict.unchecked.append(NO_GAME_ENDED)
            return verdict
        try:
            games = max(int(evidence["self_play_games"]), 2)
            stated = np.array([*evidence["intervals_95"], evidence["against_random_95"]], float)
            means = stated.reshape(seats + 1, 2).mean(axis=1)
        except (KeyError, OverflowError, TypeError, ValueError):
            return Verdict(["Its evidence is missing, or makes no sense."])
        if not np.allclose(means[:-1], self.table.values):
            verdict.faults.append("Its values are not the middles of its intervals.")
        trial = Trial(self._new_actor(), self.weights)
        for done in trial.play(0.3 if quick else 3, least=10):
            budget.report("Playing fresh games", done, 1)
        samples = np.column_stack([trial.returns, trial.against_random])
        # The floor allows for a result so rare that the fresh games have none.
        spread = samples.std(axis=0) + spiel.largest_return(self.game) / math.sqrt(len(samples))
        within = DOUBTFUL * spread * math.sqrt(1 / len(samples) + 1 / games)
        names = [*(f"Player {seat}'s value" for seat in range(seats)), "Its return against random"]
        for name, mean, true, most in zip(names, means, samples.mean(axis=0), within, strict=True):
            if not abs(mean - true) <= most:
                verdict.faults.append(f"{name} is about {true:.3g}, but the table says {mean:.3g}.")
        verdict.unchecked.append(
            f"Its figures agree with {len(samples):,} fresh games only as far as chance lets them."
        )
        return verdict

    def _new_actor(self) -> Actor:
        return actor_for(self.game, self.kind, self.unit, CHECKING_LUCK)
