"""A game's rules, compiled. docs/self-play.md says how to write one."""

import functools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numba
import numpy as np
from numba.core.types import WrapperAddressProtocol
from numba.extending import typeof_impl

from rehydrate_games.parts.rules import Rules
from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_solvers.simulators.kernel import (
    BY_MARGIN,
    LUCK,
    MOST_MOVES,
    OWN,
    PLAYER,
    ROUNDS_LEFT,
    SCRIPT,
    SEATS,
)
from rehydrate_solvers.support.jit import kernel
from rehydrate_solvers.tables.rows import Array

_STATE, _NUMBERS = numba.int64[::1], numba.int32[::1]
_SIGNATURES = {
    "start": numba.void(_STATE),
    "moves": numba.int64(_STATE, _NUMBERS),
    "play": numba.void(_STATE, numba.int64),
    "describe": numba.void(_STATE, _NUMBERS, numba.int64, _NUMBERS),
    "determinize": numba.void(_STATE, numba.int64),
}


class Kernels(NamedTuple):
    start: Any  # (state): deal a new game. Only its parameters and its luck are set.
    moves: Any  # (state, actions): list the legal actions in any order, and return how many
    play: Any  # (state, action): make a move, and draw the cards that follow it
    describe: Any  # (state, actions, moves, features): what the mover notices, and of each move
    determinize: Any  # (state, player): draw afresh all that this player has not seen


class Tuning(NamedTuple):
    """Worths are in spreads."""

    spread: float = 1.0  # the standard deviation of a player's lead in points from one round
    rate: float = 4e-3  # of learning, at the start
    entropy_bonus: float = 0.025  # more keeps play mixed, as bluffing needs
    exploration: float = 0.02  # the share of moves made at random, at the start of training
    horizon: int = 1000  # the decisions that a rollout makes before it asks for a value
    doubt: float = 0.03  # the network's usual error between two moves; 0 leaves out the search
    by_minimax: bool = False  # for open cards and little luck
    trace: float = 0.6  # the λ of TD(λ): more trusts a game's result, and less the network's values


class Simulator(NamedTuple):
    kernels: Kernels
    parameters: Callable[[Any], Sequence[int]]  # from the game's settings, to stand at OWN
    size: int  # of a state
    tuning: Tuning
    bit_of: Sequence[int] = range(54)  # by a card's number
    # Whether nothing is hidden from two players, and no card is drawn before the game ends.
    is_open: Callable[[Array], bool] = lambda state: False
    # The final scores after each move and best play, where the mover can work them out.
    endgame: Callable[[Array, Sequence[int]], list[list[int]] | None] | None = None


class Simulation:
    """A simulator with one game's parameters."""

    def __init__(self, simulator: Simulator, game: CardGame) -> None:
        self.simulator, self.game, self.tuning = simulator, game, simulator.tuning
        settings, self.blank = game.settings, np.zeros(simulator.size, np.int64)
        parameters = simulator.parameters(settings)
        self.blank[OWN : OWN + len(parameters)] = parameters
        self.blank[SEATS] = settings.seats
        self.blank[ROUNDS_LEFT] = getattr(settings, "rounds", settings.limits.rounds)
        self.blank[BY_MARGIN] = getattr(settings, "returns", "win") == "margin"

    @functools.cached_property
    def kernels(self) -> Kernels:
        """As pointers, so that code which is compiled once can call any game's."""
        return Kernels(*map(_Pointer, self.simulator.kernels, _SIGNATURES.values()))

    def new_game(self, luck: int) -> Array:
        state = self.blank.copy()
        state[LUCK] = luck
        self.simulator.kernels.start(state)
        return state

    def load(self, position: Rules[Any]) -> Array:
        """Plays the position's game again. The state holds the true cards: determinize it."""
        moves = [number for event in position.log if event[0] >= 0 for number in event[:2]]
        cards = position.cards_dealt()
        if faces := {kind: iter(alike) for kind, alike in self.game.settings.faces.items()}:
            cards = tuple([next(faces[kind]) for kind in cards])
        script = [self.simulator.bit_of[card] for card in cards]
        state = np.concatenate([self.blank, script, [63]], dtype=np.int64)
        state[SCRIPT] = len(self.blank)
        _replay(self.kernels.start, self.kernels.play, state, np.array(moves, np.int64))
        if state[SCRIPT] != len(state) - 1:  # no card is numbered 63
            raise RuntimeError(f"The simulator of {self.game.short_name} has left its rules.")
        state[SCRIPT] = 0
        return state[: len(self.blank)]

    def moves(self, state: Array) -> Array:
        """In rising order."""
        actions = np.zeros(MOST_MOVES, np.int32)
        return np.sort(actions[: self.simulator.kernels.moves(state, actions)])


class _Pointer(WrapperAddressProtocol):
    def __init__(self, function: Any, signature: Any) -> None:
        function.compile(signature.args)
        compiled = function.overloads[signature.args]
        self._signature = compiled.signature
        assert self._signature.return_type == signature.return_type
        self._numba_type_ = numba.types.FunctionType(signature)
        self._address = compiled.library.get_pointer_to_function(
            compiled.fndesc.llvm_cfunc_wrapper_name
        )

    def __wrapper_address__(self) -> int:
        return self._address

    def signature(self) -> Any:
        return self._signature


# numba would work out a pointer's type anew at every call, which takes longer than a batch's moves.
typeof_impl.register(_Pointer, lambda pointer, _: pointer._numba_type_)


@kernel
def _replay(start: Any, play: Any, state: Array, moves: Array) -> None:
    start(state)
    for at in range(0, len(moves), 2):
        if moves[at] == state[PLAYER]:  # a record may note a move that the rules made unasked
            play(state, moves[at + 1])
