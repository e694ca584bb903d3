"""An OpenSpiel state whose only data is one immutable position."""

import operator
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, Self

import pyspiel

from rehydrate_games.parts.seats import SIMULTANEOUS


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


class _Held:
    """A position inside a state. OpenSpiel pickles a state's attributes beside its history.

    This one pickles as nothing, so that a stored state outlives any change to our classes.
    """

    __slots__ = ("position",)

    def __init__(self, position: Position) -> None:
        self.position = position

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, ()


class _ReplayIfEmpty:
    """OpenSpiel restores a history, and then sets the attributes. Reading one costs nothing."""

    def __set__(self, state: "PositionState", held: _Held | tuple[()]) -> None:
        state.__dict__["held"] = held or _Held(replayed(state.get_game().opening, state.history()))


class PositionState(pyspiel.State):
    """Starts from its game's `opening`. Clones share the position, so they cost next to nothing."""

    held = _ReplayIfEmpty()

    def __init__(self, game: Any) -> None:
        super().__init__(game)
        self.__dict__["held"] = _Held(game.opening)

    def _hold(self, position: Position) -> None:
        # A state of format 1 brings the attributes of its day, so it too is replayed.
        self.held = _Held(position) if getattr(position, "_is_live", True) else ()

    if TYPE_CHECKING:
        position: Position
    else:
        position = property(operator.attrgetter("held.position"), _hold)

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
        self.__dict__["held"] = _Held(self.position.child(action))

    def _action_to_string(self, player: int, action: int) -> str:
        return self.position.action_to_string(player, action)


def replayed(position: Any, history: Sequence[int]) -> Any:
    """Moves made at once stand in a history one by one, in the order of the seats."""
    actions = iter(history)
    for action in actions:
        if position.current_player() == SIMULTANEOUS:
            others = [next(actions) for _ in range(1, position.num_players())]
            position = position.joint_child([action, *others])
        else:
            position = position.child(action)
    return position


def bare(state: Any) -> Any:
    """The fastest object that answers like `state`: a position saves the trips through C++."""
    return state.position if isinstance(state, PositionState) else state


class DrawsItself:
    """Lets states and tables show themselves in a notebook, though screens are a higher layer."""

    artist: ClassVar[Callable[[object], str | None] | None] = None  # importing rehydrate sets it

    def _repr_html_(self) -> str | None:
        return None if DrawsItself.artist is None else DrawsItself.artist(self)
