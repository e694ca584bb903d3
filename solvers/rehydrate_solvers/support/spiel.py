"""Questions about any OpenSpiel game or state that several solvers ask."""

import itertools
import random
import re
import warnings
from collections.abc import Iterable, Sequence
from typing import Any, Literal

import pyspiel

from rehydrate_games.efg.game import EfgGame
from rehydrate_games.errors import RehydrateError, quoted
from rehydrate_games.parts.chance import drawn
from rehydrate_games.parts.seats import CHANCE, SIMULTANEOUS
from rehydrate_games.parts.simultaneous import SimultaneousRules
from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_games.parts.spiel.secrecy import audience_fault, doubts
from rehydrate_games.parts.spiel.smoke_test import fault_in_play, is_users_code
from rehydrate_games.parts.spiel.state import PositionState, bare
from rehydrate_games.parts.text.typed_moves import find_move
from rehydrate_games.registry import short_name

# A pyspiel.State, or the bare position inside one.
State = Any
KeyKind = Literal["information_state", "position", "history"]

FAR_FROM_ZERO = 100  # times the range of the returns

_Type = pyspiel.GameType


def hides_nothing(game: pyspiel.Game) -> bool:
    return bool(game.get_type().information == _Type.Information.PERFECT_INFORMATION)


def is_open(game: pyspiel.Game) -> bool:
    """Whether backward induction applies: players take turns, and nothing is hidden."""
    return game.get_type().dynamics == _Type.Dynamics.SEQUENTIAL and hides_nothing(game)


def is_searchable(game: pyspiel.Game) -> bool:
    """Whether minimax applies."""
    return is_open(game) and has_a_value(game)


def has_a_value(game: pyspiel.Game) -> bool:
    """Whether the game is constant-sum for two, or a puzzle for one."""
    constant_sum = game.get_type().utility in (_Type.Utility.ZERO_SUM, _Type.Utility.CONSTANT_SUM)
    return bool(game.num_players() == 1 or (game.num_players() == 2 and constant_sum))


def largest_return(game: pyspiel.Game) -> float:
    return float(max(abs(game.min_utility()), abs(game.max_utility()))) or 1.0


def _ranges(game: pyspiel.Game) -> list[tuple[float, float]]:
    """Each player's lowest and highest return. Only a game from a file tells them apart."""
    if isinstance(game, EfgGame):
        return game.ranges
    return [(game.min_utility(), game.max_utility())] * int(game.num_players())


def half_range(game: pyspiel.Game) -> float:
    """The scale of every tolerance. Adding a constant to a player's returns does not change it."""
    return max(high / 2 - low / 2 for low, high in _ranges(game)) or 1.0


def offsets(game: pyspiel.Game) -> tuple[float, ...]:
    """What to take from each player's returns, lest sums of them lose their differences."""
    middles = [(low / 2 + high / 2, high - low) for low, high in _ranges(game)]
    return tuple(middle if abs(middle) > FAR_FROM_ZERO * span else 0.0 for middle, span in middles)


def both_values(game: pyspiel.Game, first: float) -> list[float]:
    """Each player's value in a game that has one, from player 0's."""
    return [first + 0.0, (game.utility_sum() or 0.0) - first][: game.num_players()]


def check_supported(game: pyspiel.Game) -> None:
    kind = game.get_type()
    if kind.dynamics == _Type.Dynamics.MEAN_FIELD:
        fault = "is a mean-field game"
    elif kind.chance_mode == _Type.ChanceMode.SAMPLED_STOCHASTIC:
        fault = "does not list its chance outcomes"
    elif kind.short_name == "morpion_solitaire":  # in OpenSpiel 2.0.2 a copy outlives its data
        fault = "crashes OpenSpiel when its states are copied"
    elif not (hides_nothing(game) or kind.provides_information_state_string):
        fault = "hides information but has no information-state strings"
    else:
        _try_out(game)
        return
    raise RehydrateError(f"{short_name(game)} {fault}, so no method here applies to it.")


def _try_out(game: pyspiel.Game) -> None:
    """Play a user's game once. If it never ended, say, a solver would fill the memory."""
    rules = game.rules if isinstance(game, CardGame) else type(game)
    if not is_users_code(rules) or hasattr(game, "_was_tried"):
        return
    if fault := fault_in_play(game, max(10_000, 10 * game.max_game_length()), must_end=True):
        raise RehydrateError(f"{short_name(game)} is broken: {fault}. Mend the game.")
    if isinstance(game, CardGame):
        if fault := audience_fault(game):
            raise RehydrateError(f"{short_name(game)} is broken: {fault}")
        for doubt in doubts(game):
            warnings.warn(f"{short_name(game)}: {doubt}", stacklevel=1)
    game._was_tried = True


def knowledge_key_kind(game: pyspiel.Game) -> KeyKind:
    """The key that tells apart all that a player remembers."""
    # With nothing hidden the history is known, and a game's own string may forget some of it.
    trusted = isinstance(game.new_initial_state(), PositionState)
    return "history" if hides_nothing(game) and not trusted else "information_state"


def key_of(state: State, player: int, kind: KeyKind) -> str:
    if kind == "information_state":
        return str(state.information_state_string(player))
    return str(state.position_key() if kind == "position" else state.history_str())


def movers(state: State) -> list[int]:
    """The players who have a choice to make now."""
    player = state.current_player()
    if player == SIMULTANEOUS:
        return [p for p in range(state.num_players()) if state.legal_actions(p)]
    return [player] if player >= 0 else []


def actions_of(state: State, player: int) -> Sequence[int]:
    at_once = state.current_player() == SIMULTANEOUS
    return state.legal_actions(player) if at_once else state.legal_actions()  # type: ignore[no-any-return]


def labels_of(state: State, player: int) -> dict[int, str]:
    return {action: state.action_to_string(player, action) for action in actions_of(state, player)}


def after(state: State, choices: dict[int, int]) -> State:
    """The state that follows when each mover takes their action."""
    if state.current_player() != SIMULTANEOUS:
        return state.child(*choices.values())
    if isinstance(state, SimultaneousRules):
        return state.joint_child([choices[player] for player in range(len(choices))])
    child = state.clone()
    # A player with no move sends 0, as in OpenSpiel's own turn-based wrapper.
    child.apply_actions([choices.get(player, 0) for player in range(state.num_players())])
    return child


def joint_choices(state: State) -> Iterable[dict[int, int]]:
    players = movers(state)
    for actions in itertools.product(*(actions_of(state, player) for player in players)):
        yield dict(zip(players, actions, strict=True))


def draw(odds: Iterable[tuple[int, float]], rng: random.Random) -> int:
    return drawn(odds, rng.random)


def past_chance(state: State, rng: random.Random) -> State:
    while state.current_player() == CHANCE:
        state = state.child(draw(state.chance_outcomes(), rng))
    return state


def random_step(state: State, rng: random.Random) -> State:
    if state.current_player() == CHANCE:
        return past_chance(state, rng)
    return after(state, {player: rng.choice(actions_of(state, player)) for player in movers(state)})


def state_after(game: pyspiel.Game, moves: str | Sequence[int | str]) -> pyspiel.State:
    """Play moves from the start. Text is read as a person types it; integers are actions.

    Moves that are made at once are listed one by one, in the order of the seats.
    """
    state, chosen = game.new_initial_state(), dict[int, int]()
    steps = re.split(r"[,;\r\n]", moves) if isinstance(moves, str) else moves
    for number, move in enumerate((step for step in steps if str(step).strip()), start=1):
        if state.is_terminal():
            raise RehydrateError(f"The game is over before move {number}. Leave that move out.")
        actors = movers(state) or [CHANCE]
        actor = actors[len(chosen)]
        labels = labels_of(bare(state), actor)
        try:
            action = find_move(move, labels, by_number=False) if isinstance(move, str) else move
        except RehydrateError as error:
            raise RehydrateError(f"Move {number}: {error}") from None
        if action not in labels:
            raise RehydrateError(f"Move {number}: action {quoted(move)} is not legal there.")
        chosen[actor] = action
        if len(chosen) == len(actors):
            state, chosen = after(state, chosen), {}
    if chosen:
        raise RehydrateError(
            f"The players move at once, so player {actors[len(chosen)]}'s move is missing. Add it."
        )
    return state
