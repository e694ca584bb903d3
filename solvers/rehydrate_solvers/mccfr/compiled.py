"""MCCFR in kernels: on a tree that has been walked once, or on a game's simulator."""

import array
import itertools
import random

import numpy as np
import pyspiel

from rehydrate_games.parts.seats import CHANCE, TERMINAL
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.mccfr import kernel
from rehydrate_solvers.mccfr.sampler import (
    ON_THE_SIMULATOR,
    ON_THE_TREE,
    Listed,
    Sampler,
    listed_by_play,
    shares,
)
from rehydrate_solvers.self_play.playing import Workspace
from rehydrate_solvers.simulators import simulation_of
from rehydrate_solvers.simulators.kernel import MOST_MOVES
from rehydrate_solvers.support import spiel
from rehydrate_solvers.support.spiel import State
from rehydrate_solvers.tables.rows import Array, Row
from rehydrate_solvers.tables.table import StrategyTable
from rehydrate_solvers.tree_size import TooLarge

MOST_NODES = 3_000_000
MOST_SETS, MOST_ROWS = 1 << 21, 1 << 23  # on a simulator: 450 MB
DEEPEST = 2000  # of one player's decisions; later ones are not learned
MOVES_IN_A_BATCH = 100_000
SUMS = kernel.SHARE  # the columns that last


class _Compiled(Sampler):
    tree: kernel.Tree | None = None
    world: kernel.Simulated | None = None

    def _allocate(self, rows: int, state_size: int) -> None:
        self.sums = np.zeros((rows, kernel.VALUE + 1))
        self.luck = np.array([random.Random(self.seed).getrandbits(62)])
        states = np.zeros((DEEPEST + 1, state_size), np.int64)
        self._path = kernel.Path(states, np.zeros((DEEPEST, 3), np.int64), np.zeros((DEEPEST, 3)))

    def run(self, iterations: int, budget: Budget) -> None:
        game = self.tree, self.world, self.is_external, self.game.num_players()
        self.moves += kernel.iterate(
            *game, self.iterations, iterations, self.sums, self._path, self.luck
        )
        self.iterations += iterations
        self.batch = max(1, MOVES_IN_A_BATCH * self.iterations // self.moves)

    def _odds(self, first: int, moves: int) -> list[float]:
        regret, average = self.sums[first : first + moves, : kernel.AVERAGE + 1].T.tolist()
        # A lone player is never the one whose average is kept.
        return shares(average if any(average) else [max(each, 0.0) for each in regret])


class TreeSampler(_Compiled):
    name = ON_THE_TREE

    def walk(self, budget: Budget) -> None:
        """Raises TooLarge."""
        self._rows: dict[tuple[int, str], tuple[int, dict[int, str]]] = {}
        nodes, odds, returns = array.array("i", [0] * 4), array.array("d", [1]), array.array("d")
        stack, rows, players = [(self.root, 0)], 0, self.game.num_players()
        for count in itertools.count(1):
            state, number = stack.pop()
            mover, row, actions = state.current_player(), 0, list[int]()
            if mover == TERMINAL:
                row = len(returns) // players
                returns.extend(state.returns())
            elif mover == CHANCE:
                actions, chances = zip(*state.chance_outcomes(), strict=True)  # type: ignore[assignment]
                odds.extend(itertools.accumulate(chances))
            else:
                if (key := (mover, spiel.key_of(state, mover, self.kind))) not in self._rows:
                    self._rows[key] = rows, spiel.labels_of(state, mover)
                    rows += len(self._rows[key][1])
                row, actions = self._rows[key][0], list(self._rows[key][1])
                odds.extend([0.0] * len(actions))
            first = len(nodes) // 4
            nodes[4 * number : 4 * number + 4] = array.array("i", (mover, first, len(actions), row))
            nodes.frombytes(bytes(16 * len(actions)))
            stack += zip(map(state.child, actions), itertools.count(first))
            if not stack:
                break
            if count % 2000 == 0:
                budget.report("Walking the tree", detail=f"{count:,} histories")
                budget.stop_if_interrupted()
                if count > MOST_NODES:
                    raise TooLarge
        payoffs = np.array(returns).reshape(-1, players) - spiel.offsets(self.game)
        self.tree = kernel.Tree(np.array(nodes, np.int64).reshape(-1, 4), np.array(odds), payoffs)
        self._allocate(rows, 1)

    def listed(self, budget: Budget) -> Listed:
        totals, weights = self.sums[:, kernel.VALUE_SUM], self.sums[:, kernel.WEIGHT_SUM]
        means = np.divide(totals, weights, out=np.full(len(totals), np.nan), where=weights > 0)
        offsets, is_met = spiel.offsets(self.game), list(self.sums[:, kernel.AVERAGE] + weights > 0)
        values = means.tolist()
        return {
            key: Row(
                *key,
                list(labels),
                list(labels.values()),
                self._odds(first, len(labels)),
                [value + offsets[key[0]] for value in values[first : first + len(labels)]],
            )
            for key, (first, labels) in self._rows.items()
            if any(is_met[first : first + len(labels)])
        }

    def seconds_to_finish(self, seconds_so_far: float) -> float:
        return 1e-5 * len(self._rows)

    def arrays(self) -> dict[str, Array]:
        return {"resume.sums": self.sums[:, :SUMS].copy(), "resume.luck": self.luck.copy()}

    def restore(self, earlier: StrategyTable) -> None:
        self.sums[:, :SUMS], self.luck[:] = (
            earlier.extras[f"resume.{n}"] for n in ("sums", "luck")
        )


class SimulatorSampler(_Compiled):
    name = ON_THE_SIMULATOR
    world: kernel.Simulated

    def __init__(self, root: State, game: pyspiel.Game, seed: int, is_external: bool) -> None:
        super().__init__(root, game, seed, is_external)
        simulation = simulation_of(game)
        assert simulation is not None
        self._simulation, most = simulation, (MOST_SETS, MOST_ROWS - MOST_MOVES)
        table = np.zeros(2 * MOST_SETS, np.int64), np.zeros(2 * MOST_SETS, np.int32)
        used = np.array([0, kernel.UNSTORED])
        self.world = kernel.Simulated(
            simulation.kernels, simulation.blank, Workspace.new(), *table, used, most
        )
        self._allocate(MOST_ROWS, len(simulation.blank))

    def listed(self, budget: Budget) -> Listed:
        world = self.world

        def odds_at(position: State, player: int) -> list[float]:
            state = self._simulation.load(position)
            moves = self._simulation.simulator.kernels.moves(state, world.room.actions)
            first = kernel.row_of(world, state, moves, False)
            odds = self._odds(first, moves) if first else [1 / moves] * moves
            return [odds[at] for at in np.argsort(world.room.actions[:moves]).tolist()]

        return listed_by_play(self, odds_at, budget)

    def seconds_to_finish(self, seconds_so_far: float) -> float:
        return seconds_so_far

    def arrays(self) -> dict[str, Array]:
        world = self.world
        places = np.flatnonzero(world.keys)
        return {
            "resume.sums": self.sums[: world.used[1], : kernel.VALUE_SUM].copy(),
            "resume.luck": self.luck.copy(),
            "resume.sets": np.stack([places, world.keys[places], world.first_rows[places]]),
        }

    def restore(self, earlier: StrategyTable) -> None:
        world, (sums, luck, sets) = (
            self.world,
            (earlier.extras[f"resume.{n}"] for n in ("sums", "luck", "sets")),
        )
        self.sums[: len(sums), : kernel.VALUE_SUM], self.luck[:] = sums, luck
        world.keys[sets[0]], world.first_rows[sets[0]] = sets[1:]
        world.used[:] = sets.shape[1], len(sums)
