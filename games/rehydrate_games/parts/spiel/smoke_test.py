"""One random game, to find a broken game before a solver trips over it.

OpenSpiel's C++ games check few of their parameters, and some crash or never return on a wrong
one. So they are tried in a process of their own, which runs this file and imports nothing of ours.
"""

import contextlib
import functools
import json
import math
import os
import random
import subprocess
import sys
from typing import Any

import pyspiel

MOVES_APART = 40  # enough to get past most deals
SECONDS_APART, BYTES_APART = 3, 2 * 10**9
_VERDICT = "The verdict of the trial:"


def fault_in_play(game: pyspiel.Game, most_moves: int, must_end: bool) -> str | None:
    """The first rule of OpenSpiel's interface that the game breaks, if it breaks one."""
    state, rng, players = game.new_initial_state(), random.Random(0), range(game.num_players())
    if not players:
        return "it has no players"
    for _ in range(most_moves):
        if state.is_terminal():
            returns = state.returns()
            is_sound = len(returns) == len(players) and all(map(math.isfinite, returns))
            return None if is_sound else f"its returns {returns} are not a number for each player"
        if state.is_mean_field_node():
            return None
        if state.is_chance_node():
            menus = [[action for action, odds in state.chance_outcomes() if odds > 0]]
        elif state.is_simultaneous_node():
            menus = [state.legal_actions(player) for player in players]
        elif state.current_player() in players:
            menus = [state.legal_actions()]
        else:
            return f"it gives the turn to player {state.current_player()}, who has no seat"
        if not any(menus):
            return f"it has no legal action after {state.move_number()} steps, and is not over"
        actions = [rng.choice(menu or [0]) for menu in menus]
        if state.is_simultaneous_node():
            state.apply_actions(actions)
        else:
            if not state.is_chance_node():
                state.action_to_string(state.current_player(), *actions)
            state.apply_action(*actions)
    return f"it has not ended after {most_moves:,} random moves" if must_end else None


def is_users_code(kind: type) -> bool:
    """Whether a class is written in Python, and not by us."""
    return kind.__module__.partition(".")[0] not in ("pyspiel", "rehydrate_games")


def fault_apart(parameters: dict[str, Any]) -> str | None:
    """What goes wrong with a game that is built into OpenSpiel. Its name is a parameter."""
    return _fault_apart(json.dumps(parameters, sort_keys=True))


@functools.cache
def _fault_apart(parameters: str) -> str | None:
    command = [sys.executable or "", "-P", __file__]
    try:
        ended = subprocess.run(command, input=parameters.encode(), capture_output=True)
    except OSError:
        return None  # no process can start, which is no fault of the game's
    _, said, verdict = ended.stdout.decode(errors="replace").rpartition(_VERDICT)
    return json.loads(verdict.splitlines()[0]) if said else None


def _try_apart(parameters: dict[str, Any]) -> None:
    with contextlib.suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CPU, (SECONDS_APART, SECONDS_APART))
        resource.setrlimit(resource.RLIMIT_AS, (BYTES_APART, BYTES_APART))
    # This verdict stands unless the process lives to give another.
    _say(f"it crashes, or takes over {SECONDS_APART} seconds to start")
    fault = None
    try:
        if _is_built_in(parameters):
            game = pyspiel.load_game(parameters.pop("name"), parameters)
            fault = fault_in_play(game, MOVES_APART, must_end=False)
    except MemoryError:
        fault = f"it needs over {BYTES_APART // 10**9} GB of memory"
    except Exception as error:
        fault = str(error)
    _say(fault)
    os._exit(0)


def _say(fault: str | None) -> None:
    print(_VERDICT, json.dumps(fault), flush=True)


def _is_built_in(parameters: dict[str, Any]) -> bool:
    """A game that is written in Python is not registered in this process."""
    inner = [value for value in parameters.values() if isinstance(value, dict)]
    return parameters["name"] in pyspiel.registered_names() and all(map(_is_built_in, inner))


if __name__ == "__main__":
    _try_apart(json.load(sys.stdin))
