"""An OpenSpiel state whose only data is one immutable position."""

from collections.abc import Sequence
from typing import Any, Protocol, Self

import pyspiel

# OpenSpiel's player numbers, as plain integers because they are compared at every step.
CHANCE, SIMULTANEOUS, TERMINAL = -1, -2, -4


class Position(Protocol):
    """OpenSpiel's state interface, less the methods that change a state."""

    def current_player(self) -> int: ...
    def is_terminal(self) -> bool: ...
    def returns(self) -> Sequence[float]: ...
    def legal_actions(self) -> Sequence[int]: ...
    def chance_outcomes(self) -> list[tuple[int, float]]: ...
    def action_to_string(self, player: int, action: int) -> str: ...
    def information_state_string(self, player: int) -> str: ...
    def child(self, action: int) -> Self: ...


class PositionState(pyspiel.State):
    """Starts from its game's `opening`. Clones share the position, so they cost next to nothing."""

    position: Position

    def __init__(self, game: Any) -> None:
        super().__init__(game)
        self.position = game.opening

    def current_player(self) -> int:
        return self.position.current_player()

    def is_terminal(self) -> bool:
        return self.position.is_terminal()

    def returns(self) -> list[float]:
        return list(self.position.returns())

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return self.position.chance_outcomes()

    def _legal_actions(self, player: int) -> Sequence[int]:
        return self.position.legal_actions()

    def _apply_action(self, action: int) -> None:
        self.position = self.position.child(action)

    def _action_to_string(self, player: int, action: int) -> str:
        return self.position.action_to_string(player, action)


def bare(state: Any) -> Any:
    """The fastest object that answers like `state`: a position saves the trips through C++."""
    return state.position if isinstance(state, PositionState) else state
