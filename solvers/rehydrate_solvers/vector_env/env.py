"""The environment. It checks all that it is given, as kernels check nothing."""

import itertools
import pkgutil
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pyspiel
from numpy.typing import ArrayLike

from rehydrate_games.errors import RehydrateError, quoted
from rehydrate_games.parts.arguments import names_wrong_types
from rehydrate_games.registry import short_name
from rehydrate_solvers.request import check_whole
from rehydrate_solvers.simulators import simulation_of
from rehydrate_solvers.simulators.kernel import END, MOST_FEATURES, PLAYER, VALUES
from rehydrate_solvers.support.plugins import module_for
from rehydrate_solvers.tables.header import same_game
from rehydrate_solvers.tables.rows import Array
from rehydrate_solvers.vector_env import kernel, layouts
from rehydrate_solvers.vector_env.layout import Layout, Sight, numbered, observation_of, slices_of

MOST_ENVS = 2**17


class TimeStep(NamedTuple):
    """Each array is new, and has a row for each game, or else for each legal move."""

    observation: Array  # what the mover has seen
    legal_action_mask: Array
    legal_moves: Array  # for each: its game, its action, its kind, and which of that kind it is
    current_player: Array
    rewards: Array  # by seat: the returns of a game that has just ended, and otherwise zeros
    terminated: Array  # where it is true, all but `rewards` is of the next game
    features: Array | None  # with `rich`: the numbers of the position's, padded with -1
    move_features: Array | None  # and those of each of `legal_moves`


class _Legal(NamedTuple):
    actions: Array  # of one game after another
    starts: Array  # by game, and then the end


class VectorEnv:
    """`num_envs` games, in which the caller makes every seat's moves."""

    def __init__(self, game: pyspiel.Game, num_envs: int, seed: int, rich: bool) -> None:
        check_whole("num_envs", num_envs, least=1, optional=False)
        if num_envs > MOST_ENVS:
            raise RehydrateError(f"num_envs may be {MOST_ENVS:,} at most.")
        self._layout, simulation = _layout_of(game), simulation_of(game)
        assert simulation is not None
        self.game, self.num_envs, self.rich = game, int(num_envs), bool(rich)
        self.num_players, self.num_actions = game.num_players(), game.num_distinct_actions()
        self._simulation, self._states = simulation, np.tile(simulation.blank, (self.num_envs, 1))
        self._legal: _Legal | None = None
        self._seed(seed)

        self.observation_groups = slices_of(
            Sight(simulation, self._states[:1]).pieces(self._layout)
        )
        self.observation_size = max(piece.stop for piece in self.observation_groups.values())
        firsts = self._layout.first_actions
        spans = list(
            itertools.starmap(range, itertools.pairwise([*firsts.values(), self.num_actions]))
        )
        self.action_groups = dict(zip(firsts, spans, strict=True))
        self._move_of = np.array(
            [(0, a, kind, a - span.start) for kind, span in enumerate(spans) for a in span],
            np.int32,
        )
        self.feature_groups, self.num_features = numbered(self._layout.groups.position)
        self.move_feature_groups, self.num_move_features = numbered(self._layout.groups.move)

    def reset(self, seed: int | None = None) -> TimeStep:
        """Deal every game afresh. With a seed, they are the games that it always begins with."""
        if seed is not None:
            self._seed(seed)
        self._legal = None  # after Ctrl-C in here, old moves must not pass for legal
        kernel.deal_all(self._simulation.kernels, self._simulation.blank, self._states, self._luck)
        self._legal, step = self._look(self._states, *self._nothing_won(len(self._states)))
        return step

    def step(self, actions: ArrayLike) -> TimeStep:
        """Make one move in each game. After a RehydrateError, no game has changed."""
        chosen, won = self._checked(actions), self._nothing_won(len(self._states))
        rules, blank, self._legal = self._simulation.kernels, self._simulation.blank, None
        kernel.play_all(rules, blank, self._states, self._luck, chosen, *won)
        self._legal, step = self._look(self._states, *won)
        return step

    @names_wrong_types
    def observe(self, states: Iterable[pyspiel.State]) -> TimeStep:
        """The same arrays for OpenSpiel states, so that an agent can play outside."""
        loaded = []
        for state in states:
            if not same_game(state.get_game(), self._simulation.game):
                raise RehydrateError(
                    f"That state is of {short_name(state.get_game())}, not {short_name(self.game)}."
                )
            if state.current_player() < 0:
                raise RehydrateError("No player is to move in that state. Leave it out.")
            loaded.append(self._simulation.load(state.position))
        if not loaded:
            raise RehydrateError("Give one state or more.")
        return self._look(np.array(loaded), *self._nothing_won(len(loaded)))[1]

    def __repr__(self) -> str:
        return f"<VectorEnv {short_name(self.game)}: {self.num_envs:,} games>"

    def __reduce__(self) -> tuple[Any, ...]:
        """Compiled code has another address in another process."""
        games = {"_states": self._states.copy(), "_luck": self._luck.copy(), "_legal": self._legal}
        return VectorEnv, (self._simulation.game, len(self._states), 0, self.rich), games

    def _seed(self, seed: int) -> None:
        check_whole("seed", seed, least=0, optional=False)
        words = np.random.SeedSequence(int(seed)).generate_state(len(self._states), np.uint64)
        self._luck = words.view(np.int64).reshape(-1, 1)

    def _checked(self, actions: ArrayLike) -> Array:
        if self._legal is None:
            raise RehydrateError("No games are under way. Call reset() first.")
        wanted = f"actions must be {len(self._states):,} whole numbers, one for each game"
        try:
            given = np.asarray(actions)
        except (TypeError, ValueError, RuntimeError):
            raise RehydrateError(f"{wanted}, not {quoted(actions)}.") from None
        if given.shape != (len(self._states),) or given.dtype.kind not in "iu":
            raise RehydrateError(f"{wanted}, not {given.dtype} of shape {given.shape}.")
        chosen, (legal, starts) = given.astype(np.int64), self._legal
        if (env := kernel.first_illegal(legal, starts, chosen)) >= 0:
            choices = quoted(legal[starts[env] : starts[env + 1]].tolist())
            raise RehydrateError(
                f"Action {given[env]} is not legal in game {env}. Choose from {choices}."
            )
        return chosen

    def _nothing_won(self, games: int) -> tuple[Array, Array]:
        return np.zeros((games, self._simulation.game.num_players()), np.float32), np.zeros(
            games, bool
        )

    def _look(self, states: Array, rewards: Array, terminated: Array) -> tuple[_Legal, TimeStep]:
        games, simulation = len(states), self._simulation
        mask, starts = np.zeros((games, len(self._move_of)), bool), np.zeros(games + 1, np.int64)
        room = np.empty(mask.size + 1, np.int32)  # a simulator may write one past its list
        kernel.list_moves(simulation.kernels, states, mask, room, starts)
        legal = _Legal(room[: starts[-1]].copy(), starts)
        moves = self._move_of.take(legal.actions, axis=0)
        moves[:, 0] = np.repeat(np.arange(games), np.diff(starts))
        observation = observation_of(Sight(simulation, states).pieces(self._layout))
        movers = states[:, PLAYER].astype(np.int32)
        rich = self._described(states, legal) if self.rich else (None, None)
        return legal, TimeStep(observation, mask, moves, movers, rewards, terminated, *rich)

    def _described(self, states: Array, legal: _Legal) -> tuple[Array, Array]:
        of_position, of_move = self._layout.groups.most(self._simulation.game.settings)
        features = np.full((len(states), of_position), END, np.int16)
        move_features = np.full((len(legal.actions), of_move), END, np.int16)
        room = np.empty(MOST_FEATURES + VALUES * len(self._move_of), np.int32)
        rules = self._simulation.kernels
        if not kernel.describe_all(rules, states, *legal, room, features, move_features):
            raise RuntimeError(f"{short_name(self.game)} has more features than its layout allows.")
        return features, move_features


def _layout_of(game: pyspiel.Game) -> Layout:
    if (module := module_for(game, layouts.__name__)) is None:
        names = [found.name for found in pkgutil.iter_modules(layouts.__path__)]
        raise RehydrateError(
            f"{short_name(game)} has no simulator. Choose from: {', '.join(names)}."
        )
    if game.settings.deal:
        raise RehydrateError(
            f"A simulator shuffles every card, but {short_name(game)} names a deal. "
            "Set `deal=` to nothing."
        )
    layout: Layout = module.LAYOUT
    return layout
