"""OpenSpiel's C++ bots and policies, which end the process where Python would raise an error."""

import functools
import os
import signal
import warnings
import weakref
from collections.abc import Callable
from typing import Any

import pyspiel

from rehydrate_games.errors import RehydrateError

LONGEST_TRIAL = 20  # seconds
VIEWS = ("average_policy", "current_policy")  # these point into the solver that made them
CRASHED = (
    "OpenSpiel's C++ code crashed in a trial. A bot must be made for the game and the player that "
    "it is asked about, and a solver must outlive its policy: use `tabular_average_policy()`."
)


def is_native(thing: object) -> bool:
    return type(thing).__module__ == "pyspiel"


def step(bot: Any, state: pyspiel.State) -> Any:
    # A C++ search's own `step` lets go of Python's lock, which a Python game needs.
    return pyspiel.Bot.step(bot, state) if is_native(bot) else bot.step(state)


def probabilities(policy: Any, state: pyspiel.State, player: int) -> dict[int, float]:
    if not is_native(policy):
        return dict(policy.action_probabilities(state, player))
    if state.is_simultaneous_node():  # a subclass hides these forms of the method
        return dict(pyspiel.Policy.get_state_policy(policy, state, player))
    return dict(pyspiel.Policy.get_state_policy(policy, state))


@functools.cache
def keep_solvers_alive() -> None:
    """From now on, a policy that is taken from a C++ solver holds on to that solver."""
    for kind in [kind for kind in vars(pyspiel).values() if isinstance(kind, type)]:
        for name in set(VIEWS) & set(vars(kind)):
            setattr(kind, name, _keeping(getattr(kind, name)))


def _keeping(method: Callable[[Any], Any]) -> Callable[[Any], Any]:
    @functools.wraps(method)
    def policy_of(solver: Any) -> Any:
        policy = method(solver)
        weakref.finalize(policy, id, solver)
        return policy

    return policy_of


def check_survives(work: Callable[[], object]) -> None:
    """Tries the work in a copy of this process, where the system can make one."""
    if not hasattr(os, "fork"):
        return
    with warnings.catch_warnings(action="ignore"):  # of threads; the alarm ends a copy that hangs
        child = os.fork()
    if not child:
        try:
            for stream in (1, 2):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
            signal.signal(signal.SIGSEGV, signal.SIG_DFL)
            signal.signal(signal.SIGALRM, lambda *_: os._exit(0))
            signal.alarm(LONGEST_TRIAL)
            work()
        finally:
            os._exit(0)
    if os.waitpid(child, 0)[1]:
        raise RehydrateError(CRASHED)
