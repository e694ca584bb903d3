"""Whether every game keeps to its limits: OpenSpiel's and ours, or those that are named.

Each gets `solve --seconds 2`, and one move of a bot, in fresh processes. Either must end within
6 CPU seconds and 2 GB, with a result or a refusal. One that overruns is tried again, in case it
was compiling. Runs on Linux.
"""

import collections
import importlib
import os
import resource
import subprocess
import sys
import tempfile

import pyspiel

import rehydrate

MOST_SECONDS, MOST_BYTES, KILLED_AFTER = 6, 2e9, 40
MOVE = """
import random, sys, rehydrate
from rehydrate_solvers.support import spiel
try:
    game = rehydrate.load_game(sys.argv[1])
    spiel.check_supported(game)
    state, rng = spiel.past_chance(game.new_initial_state(), random.Random(0)), random.Random(0)
    while max(len(spiel.actions_of(state, p)) for p in spiel.movers(state)) == 1:
        state = spiel.past_chance(spiel.random_step(state, rng), rng)
    rehydrate.make_bot(game, spiel.movers(state)[0]).step(state)
except rehydrate.RehydrateError as error:
    print(error, file=sys.stderr)
    sys.exit(2)
"""


def every_game():
    importlib.import_module("open_spiel.python.games")
    theirs = [name for name in pyspiel.registered_names() if not name.startswith("rehydrate_")]
    ours = rehydrate.game_names()
    return [*ours, *("open_spiel:" * (name in ours) + name for name in theirs if name != "efg")]


def attempt(arguments):
    """How it ended, and what to say of that."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen(
            [sys.executable, *arguments],
            stdout=subprocess.DEVNULL,
            stderr=errors,
            env=os.environ | {"REHYDRATE_CACHE": folder},
        )
        resource.prlimit(process.pid, resource.RLIMIT_CPU, (KILLED_AFTER, KILLED_AFTER))
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        errors.seek(0)
        last_words = (errors.read().splitlines() or [""])[-1]
    seconds, size = usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024
    ending = {0: "result", 2: "refusal"}.get(process.returncode, "crash")
    ending = "overrun" if seconds > MOST_SECONDS or size > MOST_BYTES else ending
    return ending, f"{seconds:.1f} s, {size / 1e6:.0f} MB. {last_words * (ending != 'result')}"


if __name__ == "__main__":
    counts = collections.Counter()
    for name in sys.argv[1:] or every_game():
        solve = ["-m", "rehydrate", "solve", name, "--seconds", "2"]
        for task, arguments in {"solve": solve, "move": ["-c", MOVE, name]}.items():
            ending, words = attempt(arguments)
            if ending == "overrun":
                ending, words = attempt(arguments)
            counts[task, ending] += 1
            print(f"{name}, {task}: {ending}, {words}", flush=True)
    for (task, ending), count in sorted(counts.items()):
        print(f"{task}: {count} {ending}")
