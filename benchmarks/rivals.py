"""Bots for `arena` to set beside ours, named as `benchmarks/rivals.py:released` or `:network`.

`released` is the `best` bot of another checkout, in a process of its own. Set RIVAL_CHECKOUT to
its folder and RIVAL_SECONDS to its CPU time for a move. `network` plays the probabilities of the
table at RIVAL_TABLE, with no search.
"""

import functools
import itertools
import json
import os
import subprocess
import sys
from pathlib import Path

import rehydrate


def network(game, player, seed):
    return _table_for(game, os.environ["RIVAL_TABLE"])


def _table_for(game, path):
    """The table may be of another variant of the game."""
    table = _loaded(path, os.path.getmtime(path))
    return rehydrate.StrategyTable(game, table.header, table.rows, table.extras)


@functools.cache
def _loaded(path, version):
    return rehydrate.load_table(path)


@functools.cache
def _process():
    root = Path(os.environ["RIVAL_CHECKOUT"])
    paths = os.pathsep.join(str(root / folder) for folder in (".", "games", "solvers"))
    return subprocess.Popen(
        [sys.executable, "-P", __file__],
        env=os.environ | {"PYTHONPATH": paths, "REHYDRATE_CACHE": os.devnull},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


class Released:
    def __init__(self, game, player, seed):
        self.names = [str(game), player, seed]

    def step(self, state):
        seconds = float(os.environ["RIVAL_SECONDS"])
        print(
            json.dumps([*self.names, seconds, state.history()]), file=_process().stdin, flush=True
        )
        return int(_process().stdout.readline())


released = Released


def serve():
    """Runs on the other checkout's code."""
    from rehydrate_solvers.effort import on_one_core

    @functools.cache
    def bot_for(name, player, seconds):
        return rehydrate.make_bot(name, player, think_seconds=seconds)

    state, last = None, None
    with on_one_core():
        for name, player, seed, seconds, history in map(json.loads, sys.stdin):
            bot = bot_for(name, player, seconds)
            if name != last or state.history() != history[: len(state.history())]:
                state, last = bot.game.new_initial_state(), name
            actions = iter(history[len(state.history()) :])
            for action in actions:
                if state.is_simultaneous_node():
                    state.apply_actions(
                        [action, *itertools.islice(actions, state.num_players() - 1)]
                    )
                else:
                    state.apply_action(action)
            bot.adviser.seed = seed
            print(bot.step(state), flush=True)


if __name__ == "__main__":
    serve()
