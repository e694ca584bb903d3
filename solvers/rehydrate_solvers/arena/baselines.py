"""OpenSpiel's own MCTS and IS-MCTS, as a yardstick, and given every fair chance.

The search is OpenSpiel's Python code. Around it we add a clock, turns for players who move at
once, and the same quick positions and ways to deal hidden cards that our own bots use.
"""

import contextlib
import copy
import math
import random
import time
import types
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyspiel

from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.chance import one
from rehydrate_games.parts.rules import Rules
from rehydrate_games.parts.seats import CHANCE, SIMULTANEOUS, TERMINAL
from rehydrate_games.parts.spiel.state import bare
from rehydrate_solvers.bots.sampling import determinizer_of
from rehydrate_solvers.support import spiel
from rehydrate_solvers.support.spiel import KeyKind, State

BASELINES = ("ismcts", "mcts")
EXPLORATION = 2.0  # OpenSpiel's usual constant, for returns from -1 to 1
GRACE = 2.0  # a rollout that was begun in time may run on to this multiple of the time
ENDLESS = 10**12  # simulations

_Type = pyspiel.GameType
# All that OpenSpiel's searches ask of a game's type, which `_InTurns` makes true enough.
_KIND = types.SimpleNamespace(
    dynamics=_Type.Dynamics.SEQUENTIAL,
    information=_Type.Information.IMPERFECT_INFORMATION,
    reward_model=_Type.RewardModel.TERMINAL,
)


def baseline_for(game: pyspiel.Game) -> str:
    takes_turns = game.get_type().dynamics == _Type.Dynamics.SEQUENTIAL
    return "mcts" if takes_turns and spiel.hides_nothing(game) else "ismcts"


def check_baseline(name: str, game: pyspiel.Game) -> None:
    if name == "mcts" and baseline_for(game) != "mcts":
        secrets = "moves made at once" if spiel.hides_nothing(game) else "hidden cards"
        raise RehydrateError(f"mcts would see the {secrets}. Name ismcts.")


class _Spent(Exception):
    """Ends OpenSpiel's loop, which counts simulations and knows no clock."""


class Baseline:
    """`seconds` gives the CPU time for the next move, unless `simulations` is given.

    However long they take, it runs the `least` simulations to the end.
    """

    def __init__(
        self,
        game: pyspiel.Game,
        name: str,
        seconds: Callable[[], float],
        simulations: int | None,
        player: int,
        seed: int,
        least: int = 0,
    ) -> None:
        from open_spiel.python.algorithms import ismcts, mcts

        self.simulations = 0  # of the last move
        self._player, self._seconds, self._most, self._least = player, seconds, simulations, least
        self._rng, self._key_kind = random.Random(seed), spiel.knowledge_key_kind(game)
        self._game = types.SimpleNamespace(get_type=lambda: _KIND, max_utility=game.max_utility)
        self._level = [(game.utility_sum() or 0.0) / game.num_players()] * game.num_players()
        exploration, rng = EXPLORATION * spiel.largest_return(game), np.random.RandomState(seed)
        if name == "mcts":
            self._bot = mcts.MCTSBot(self._game, exploration, ENDLESS, self, random_state=rng)
        else:
            self._bot = ismcts.ISMCTSBot(self._game, self, exploration, ENDLESS, random_state=rng)
        self._search = self._mcts if name == "mcts" else self._ismcts

    def step(self, state: pyspiel.State) -> int:
        self.simulations = 0
        if len(actions := spiel.actions_of(state, self._player)) == 1:
            return actions[0]
        # OpenSpiel's first pass only makes the root, so it is neither counted nor rolled out.
        self.simulations, self._began = -1, time.thread_time()
        self._allowed = math.inf if self._most else self._seconds()
        return int(self._search(state))

    def prior(self, state: "_InTurns") -> list[tuple[int, float]]:
        """With `evaluate`, this is OpenSpiel's Evaluator."""
        if state.is_chance_node():
            return state.chance_outcomes()
        actions = state.legal_actions()
        return [(action, 1 / len(actions)) for action in actions]

    def evaluate(self, state: "_InTurns") -> Sequence[float]:
        """One rollout of uniformly random moves."""
        if not self.simulations:
            return self._level
        while state.chosen:
            state.apply_action(self._rng.choice(state.legal_actions()))
        position, steps = state.position, 0
        position = position.copied() if isinstance(position, Rules) else position
        longest = GRACE * self._allowed if self.simulations > self._least else math.inf
        while position.current_player() != TERMINAL:
            steps += 1
            if steps % 16 == 0 and self._used() > longest:
                return self._level
            position = _random_step(position, self._rng)
        returns: Sequence[float] = position.returns()
        return returns

    def _used(self) -> float:
        return time.thread_time() - self._began

    def _begin_simulation(self) -> None:
        is_spent = self.simulations == self._most or self._used() >= self._allowed
        if is_spent and self.simulations >= max(self._least, 1):
            raise _Spent
        self.simulations += 1

    def _in_turns(self, position: State) -> "_InTurns":
        return _InTurns(self._game, self._key_kind, self._player, position)

    def _mcts(self, state: pyspiel.State) -> int:
        roots: list[Any] = []

        def descend(root: Any, start: _InTurns) -> Any:
            roots[:] = [root]
            self._begin_simulation()
            return type(self._bot)._apply_tree_policy(self._bot, root, start)

        self._bot._apply_tree_policy = descend
        with contextlib.suppress(_Spent):
            self._bot.mcts_search(self._in_turns(bare(state)))
        return int(roots[0].best_child().action)

    def _ismcts(self, state: pyspiel.State) -> int:
        determinize = determinizer_of(state, self._player)

        def resample(*_: object) -> _InTurns:
            self._begin_simulation()
            if not self.simulations:
                return self._in_turns(bare(state))  # only its legal moves are read
            return self._in_turns(determinize(self._rng.random))

        self._bot.set_resampler(resample)
        with contextlib.suppress(_Spent):
            self._bot.run_search(self._in_turns(bare(state)))
        # OpenSpiel draws lots among the most visited, which wastes a short search.
        tried = self._bot._root_node.child_info
        return int(max(tried, key=lambda move: (tried[move].visits, tried[move].return_sum)))


def _random_step(position: State, rng: random.Random) -> State:
    if not isinstance(position, Rules):
        return spiel.random_step(position, rng)
    actor = position.current_player()
    if actor == SIMULTANEOUS:
        return spiel.random_step(position, rng)
    if actor == CHANCE:
        position.advance_by_chance(rng.random)
    else:
        position.advance(one(position.legal_actions(), rng.random))
    return position


class _InTurns:
    """A state for OpenSpiel's searches, in which players who move at once choose in secret turns.

    The searcher chooses first, so no other's choice is pending at the root.
    """

    def __init__(self, game: Any, key_kind: KeyKind, searcher: int, position: State) -> None:
        self._game, self._key_kind, self._searcher = game, key_kind, searcher
        self.position, self.chosen, self._is_root = position, dict[int, int](), True

    def get_game(self) -> Any:
        return self._game

    def clone(self) -> "_InTurns":
        return copy.copy(self)

    def current_player(self) -> int:
        if (actor := int(self.position.current_player())) != SIMULTANEOUS:
            return actor
        waiting = [player for player in spiel.movers(self.position) if player not in self.chosen]
        return self._searcher if self._searcher in waiting else waiting[0]

    def is_terminal(self) -> bool:
        return bool(self.position.current_player() == TERMINAL)

    def is_chance_node(self) -> bool:
        return bool(self.position.current_player() == CHANCE)

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return list(self.position.chance_outcomes())

    def legal_actions(self) -> list[int]:
        return list(spiel.actions_of(self.position, self.current_player()))

    def information_state_string(self) -> str:
        if self._is_root:
            return "root"
        # A determinization has no past, so its key alone may not tell the hands apart.
        key = spiel.key_of(self.position, self.current_player(), self._key_kind)
        return f"{key} {self.legal_actions()}"

    def returns(self) -> Sequence[float]:
        return list(self.position.returns())

    def apply_action(self, action: int) -> None:
        self._is_root = False
        self.chosen = self.chosen | {self.current_player(): int(action)}
        if len(self.chosen) >= len(spiel.movers(self.position)):
            self.position, self.chosen = spiel.after(self.position, self.chosen), {}
