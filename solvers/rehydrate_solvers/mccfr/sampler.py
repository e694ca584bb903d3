"""What every way of running MCCFR offers, and the games that list and try out its strategy."""

import abc
import math
import random
from collections.abc import Callable, Iterator, Sequence

import pyspiel

from rehydrate_games.parts.seats import TERMINAL
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.support import spiel
from rehydrate_solvers.support.spiel import State
from rehydrate_solvers.tables.rows import Array, Row
from rehydrate_solvers.tables.table import StrategyTable

EXPLORATION = 0.6  # in outcome sampling, as in OpenSpiel
STRAYING = 0.2  # of one seat, in the games that list rows
MOST_LISTED = 500_000  # moves

# What may run it, as a table's settings say under "search".
IN_PYTHON, BY_OPEN_SPIEL = "in Python", "by OpenSpiel"
ON_THE_TREE, ON_THE_SIMULATOR = "on the walked tree", "on the simulator"

Listed = dict[tuple[int, str], Row]  # by player and key


class Sampler(abc.ABC):
    name: str
    batch = 1  # iterations that take well under a second
    is_full = False  # it has no room to go on

    def __init__(self, root: State, game: pyspiel.Game, seed: int, is_external: bool) -> None:
        self.root, self.game, self.seed, self.is_external = root, game, seed, is_external
        self.kind = spiel.knowledge_key_kind(game)
        self.iterations = self.moves = 0

    @abc.abstractmethod
    def run(self, iterations: int, budget: Budget) -> None:
        """An iteration updates each player once. A very long one may raise Stopped."""

    @abc.abstractmethod
    def listed(self, budget: Budget) -> Listed:
        """The average strategy."""

    @abc.abstractmethod
    def seconds_to_finish(self, seconds_so_far: float) -> float:
        """To list its rows and store them."""

    @abc.abstractmethod
    def arrays(self) -> dict[str, Array]:
        """What a checkpoint needs beside its rows."""

    @abc.abstractmethod
    def restore(self, earlier: StrategyTable) -> None: ...


def shares(weights: Sequence[float]) -> list[float]:
    total = sum(weights)
    return [w / total for w in weights] if total > 0 else [1 / len(weights)] * len(weights)


def play(
    root: State, choose: Callable[[State, int], int], rng: random.Random, budget: Budget
) -> tuple[Sequence[float] | None, int]:
    """One game's returns, or None if the budget was overdue first, and its number of moves."""
    state, moves = spiel.past_chance(root, rng), 0
    while state.current_player() != TERMINAL:
        if (moves := moves + 1) % 64 == 0 and budget.overdue:
            return None, moves
        choices = {player: choose(state, player) for player in spiel.movers(state)}
        state = spiel.past_chance(spiel.after(state, choices), rng)
    return state.returns(), moves


def listed_by_play(
    sampler: Sampler, odds_at: Callable[[State, int], list[float]], budget: Budget
) -> Listed:
    """For a sampler that knows no labels: the rows that play meets, while one seat strays.

    A move's value is the mean return of the games in which nobody strayed after it.
    """
    rng, rows, moves, games = random.Random(-2 - sampler.seed), Listed(), 0, 0
    counts: dict[tuple[int, str], list[int]] = {}
    path: list[tuple[tuple[int, str], int]] = []

    def choose(state: State, player: int) -> int:
        if len(actions := spiel.actions_of(state, player)) == 1:
            return actions[0]
        if (key := (player, spiel.key_of(state, player, sampler.kind))) not in rows:
            labels, unknown = spiel.labels_of(state, player), [math.nan] * len(actions)
            rows[key] = Row(*key, [*labels], [*labels.values()], odds_at(state, player), unknown)
            counts[key] = [0] * len(actions)
        index = spiel.draw(enumerate(rows[key].probabilities), rng)
        if player == games % sampler.game.num_players() and rng.random() < STRAYING:
            index = rng.randrange(len(actions))
            path.clear()
        path.append((key, index))
        return actions[index]

    while not games or (moves < min(sampler.moves // 4, MOST_LISTED) and not budget.spent):
        returns, length = play(sampler.root, choose, rng, budget)
        for key, index in path if returns is not None else ():
            counts[key][index] += 1
            values, count = rows[key].values, counts[key][index]
            mean = values[index] if count > 1 else 0.0
            values[index] = mean + (returns[key[0]] - mean) / count  # type: ignore[index]
        path.clear()
        moves, games = moves + max(length, 1), games + 1
    return rows


def trial(sampler: Sampler, rows: Listed, most: int, budget: Budget) -> Iterator[Sequence[float]]:
    """The returns of games in which the rows play themselves, for about so many moves."""
    rng, games, moves = random.Random(-1 - sampler.seed), 0, 0

    def choose(state: State, player: int) -> int:
        row = rows.get((player, spiel.key_of(state, player, sampler.kind)))
        if row is None:
            return rng.choice(spiel.actions_of(state, player))
        return spiel.draw(zip(row.actions, row.probabilities, strict=True), rng)

    while games < 2 or (moves < most and not budget.overdue):
        returns, length = play(sampler.root, choose, rng, budget)
        if returns is None:
            return
        games, moves = games + 1, moves + max(length, 1)
        yield returns
