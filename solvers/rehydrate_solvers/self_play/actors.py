"""A network at a game: on its simulator, or more slowly through OpenSpiel."""

import abc
import functools
import random
from collections.abc import Callable, Sequence

import numpy as np
import pyspiel

from rehydrate_games.parts.seats import TERMINAL
from rehydrate_games.parts.spiel.state import bare
from rehydrate_solvers.budget import Budget, Stopped
from rehydrate_solvers.self_play import features, playing, search_kernel
from rehydrate_solvers.self_play.gradient import ENDS_ROUND, Schedule, Stretch
from rehydrate_solvers.self_play.network import forward, move_advantages
from rehydrate_solvers.self_play.playing import Workspace
from rehydrate_solvers.simulators import simulation_of
from rehydrate_solvers.simulators.kernel import MOST_FEATURES
from rehydrate_solvers.simulators.protocol import Simulation, Tuning
from rehydrate_solvers.support import spiel
from rehydrate_solvers.support.spiel import State
from rehydrate_solvers.tables.rows import Array

SIMULATOR = "simulator"  # the kind of features, beside those of DESCRIBERS
WORTH_OF_A_LOGIT = 0.015  # in the network's units: the least that a less likely move is behind
LONGEST_GAME = 5_000  # decisions; learning leaves a longer one unfinished

Chooser = Callable[[State, int], int]  # from a bare state and a player to an action


class Actor(abc.ABC):
    """One thread's seat at every side of the table. Values are in the network's own units."""

    parts: int  # how many play a batch between them, on any number of threads
    tuning: Tuning
    move_spread = 0.05  # of the first weights of moves' features
    trial_steps: int  # as many as take about a second
    state: Array  # all that it needs to go on after a checkpoint

    def __init__(self, game: pyspiel.Game, luck: int) -> None:
        self.game, self.room = game, Workspace.new(luck)
        self.budget = Budget()  # a game in Python is dropped once this is overdue

    @abc.abstractmethod
    def stretch(self, weights: Array, schedule: Schedule) -> Stretch:
        """Plays on, and records the decisions."""

    @abc.abstractmethod
    def play_game(self, weights: Array, random_seats: int) -> tuple[Sequence[float], int]:
        """A new game's returns and its steps. The seats in the mask play at random.

        Raises Stopped if the game is dropped.
        """

    @abc.abstractmethod
    def opinion(self, weights: Array, state: State, player: int) -> tuple[Array, Array]:
        """The probability and the expected return of each legal move of a bare state."""

    def _advantages(
        self, weights: Array, described: Array, at: int, moves: int
    ) -> tuple[Array, Array]:
        """After `forward`. A move that is seldom tried has no good value of its own."""
        odds, gains = self.room.odds[:moves].astype(float), np.zeros(moves, np.float32)
        move_advantages(weights, described, at, self.room.units, gains)
        favourite = odds.argmax()
        gains = np.minimum(gains - gains[favourite], WORTH_OF_A_LOGIT * np.log(odds / odds.max()))
        return odds / odds.sum(), gains - gains @ odds


class CompiledActor(Actor):
    parts, trial_steps, decisions = 8, 400_000, 256

    def __init__(self, simulation: Simulation, luck: int) -> None:
        super().__init__(simulation.game, luck)
        self.simulation, self.state = simulation, simulation.new_game(luck)
        self.tuning = simulation.tuning
        self.rival: tuple[Array, int] | None = None  # fixed weights, and the mask of their seats

    @functools.cached_property
    def _stretch(self) -> Stretch:
        return Stretch(
            np.zeros(self.decisions * MOST_FEATURES, np.int32),
            np.zeros((self.decisions, ENDS_ROUND + 1), np.int64),
            np.zeros((self.decisions, self.game.num_players()), np.float32),
        )

    def stretch(self, weights: Array, schedule: Schedule) -> Stretch:
        simulation, stretch = self.simulation, self._stretch
        rules, blank, spread = simulation.kernels, simulation.blank, simulation.tuning.spread
        rival = self.rival or (weights, 0)
        made = playing.gather(
            rules, weights, blank, self.state, stretch, self.room, spread, schedule, *rival
        )
        return stretch._replace(decisions=stretch.decisions[:made])

    def play_game(self, weights: Array, random_seats: int) -> tuple[Sequence[float], int]:
        if self.game.settings.deal:  # a simulator knows no fixed cards
            return _play_game(self, weights, random_seats)
        rules, blank = self.simulation.kernels, self.simulation.blank
        returns = np.zeros((1, self.game.num_players()))
        steps = playing.play_games(
            rules, weights, blank, blank.copy(), self.room, random_seats, returns
        )
        return returns[0].tolist(), steps + 10

    def opinion(self, weights: Array, state: State, player: int) -> tuple[Array, Array]:
        loaded, spread = self.simulation.load(state), self.simulation.tuning.spread
        odds, values = self.opinion_at(weights, loaded)
        return odds, np.array([search_kernel.worth(loaded, player, v, spread) for v in values])

    def opinion_at(self, weights: Array, loaded: Array) -> tuple[Array, Array]:
        actions = self.simulation.moves(loaded)
        self.room.actions[: len(actions)] = actions
        value = playing.think(self.simulation.kernels, weights, loaded, len(actions), self.room)
        odds, gains = self._advantages(weights, self.room.features, 1, len(actions))
        return odds, value + gains


class SpielActor(Actor):
    """Plays whole games, and learns from their returns alone."""

    parts, trial_steps, decisions = 1, 15_000, 512
    tuning = Tuning(rate=2e-3, entropy_bonus=0.06, exploration=0.15)  # it may be a game of bluff

    def __init__(self, game: pyspiel.Game, luck: int, kind: str, unit: float) -> None:
        super().__init__(game, luck)
        self.state, self.unit, self._describe = self.room.luck, unit, features.DESCRIBERS[kind]
        if kind not in (
            "view",
            features.BY_VERB,
        ):  # a move's one feature must switch units on and off by itself
            self.move_spread = 0.7

    def stretch(self, weights: Array, schedule: Schedule) -> Stretch:
        rng, described, decisions = _next_rng(self), list[int](), list[list[int]]()
        gains: dict[int, Sequence[float]] = {}

        def choose(state: State, player: int) -> int:
            actions, own = spiel.actions_of(state, player), self._describe(state, player)
            self._think(weights, own, len(actions))
            choice = spiel.draw(enumerate(self.room.odds[: len(actions)].tolist()), rng)
            if rng.random() < schedule.exploration:
                choice = rng.randrange(len(actions))
            decisions.append([len(described), len(actions), player, choice, False])
            described.extend(own)
            return actions[choice]

        for _ in range(self.decisions):  # some parameters leave nobody a choice
            returns = self._returns(choose, rng)
            if decisions and returns is not None:
                decisions[-1][ENDS_ROUND] = True
                gains.setdefault(len(decisions) - 1, returns)
            if len(decisions) >= self.decisions or self.budget.overdue:
                break
        table = np.zeros((len(decisions), self.game.num_players()), np.float32)
        for step, returns in gains.items():
            table[step] = np.divide(returns, self.unit)
        made = np.array(decisions, np.int64).reshape(-1, ENDS_ROUND + 1)
        return Stretch(np.array(described, np.int32), made, table)

    def _returns(self, choose: Chooser, rng: random.Random) -> Sequence[float] | None:
        """Of one game, in which `choose` makes the learner's choices. None if it is too long."""
        state, choices_made = spiel.past_chance(bare(self.game.new_initial_state()), rng), 0
        while state.current_player() != TERMINAL:
            if choices_made >= LONGEST_GAME or self.budget.overdue:
                return None
            choices = {}
            for player in spiel.movers(state):
                actions = spiel.actions_of(state, player)
                choices[player] = choose(state, player) if len(actions) > 1 else actions[0]
                choices_made += len(actions) > 1
            state = spiel.past_chance(spiel.after(state, choices), rng)
        return list(state.returns())

    def play_game(self, weights: Array, random_seats: int) -> tuple[Sequence[float], int]:
        return _play_game(self, weights, random_seats)

    def opinion(self, weights: Array, state: State, player: int) -> tuple[Array, Array]:
        described, moves = self._describe(state, player), len(spiel.actions_of(state, player))
        value = self._think(weights, described, moves)
        odds, gains = self._advantages(weights, np.array(described, np.int32), 0, moves)
        return odds, (value + gains) * self.unit

    def _think(self, weights: Array, described: list[int], moves: int) -> float:
        if moves > len(self.room.odds):
            self.room = self.room._replace(odds=np.zeros(moves, np.float32))
        numbers = np.array(described, np.int32)
        return forward(weights, numbers, 0, moves, self.room.units, self.room.odds)


def _next_rng(actor: Actor) -> random.Random:
    actor.room.luck[0] += 1
    return random.Random(int(actor.room.luck[0]))


def _play_game(actor: Actor, weights: Array, random_seats: int) -> tuple[Sequence[float], int]:
    rng, steps = _next_rng(actor), 0
    state = spiel.past_chance(bare(actor.game.new_initial_state()), rng)
    while state.current_player() != TERMINAL:
        if actor.budget.overdue:
            raise Stopped
        choices = {}
        for player in spiel.movers(state):
            actions = spiel.actions_of(state, player)
            if len(actions) == 1 or random_seats >> player & 1:
                choices[player] = rng.choice(actions)
            else:
                odds = actor.opinion(weights, state, player)[0].tolist()
                choices[player] = spiel.draw(zip(actions, odds, strict=True), rng)
        state, steps = spiel.past_chance(spiel.after(state, choices), rng), steps + 1
    return state.returns(), (steps + 1) * (actor.trial_steps // SpielActor.trial_steps)


def actor_for(game: pyspiel.Game, kind: str, unit: float, luck: int) -> Actor:
    """`kind` names the features. Without a simulator, a return of `unit` counts as 1."""
    if kind != SIMULATOR:
        return SpielActor(game, luck, kind, unit)
    if (simulation := simulation_of(game)) is None:
        raise ValueError("its game has no simulator")
    return CompiledActor(simulation, luck)
