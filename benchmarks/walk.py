"""A long walk on one core and on two, and what a fresh process takes to solve a game."""

import os
import statistics
import subprocess
import sys
import tempfile

import rehydrate
from measure import CFR_GAMES, print_header, print_machine, print_row, timed
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.sequence_form.build import walk
from rehydrate_solvers.tree_size import estimate_histories

LONG_WALKS = {
    "goofspiel, 6 cards": CFR_GAMES["goofspiel, 5 cards"].replace("=5", "=6"),
    "liars_dice(dice_sides=7)": "liars_dice(dice_sides=7)",
}
ROUNDS = 3


def walks():
    print_header("walk", "histories", "one core", "two cores", "times as fast")
    for name, string in LONG_WALKS.items():
        game, times, budget = rehydrate.load_game(string), {1: [], 2: []}, Budget()
        histories = estimate_histories(game.new_initial_state())
        for threads in (2, 1) * ROUNDS:
            os.environ["REHYDRATE_THREADS"] = str(threads)
            times[threads].append(timed(walk, game, budget, histories, None, False, False)[1])
        one, two = (statistics.median_low(each) for each in times.values())
        print_row([name, f"{budget.progress.done:,}", one, two, f"{one.wall / two.wall:.2f}"])


def fresh_processes():
    print_header("`rehydrate solve`, to 1e-4", "a fresh process")
    with tempfile.TemporaryDirectory() as folder:
        for name, string in CFR_GAMES.items():
            command = [sys.executable, "-m", "rehydrate", "solve", string, "--out", f"{folder}/t"]
            runs = [timed(subprocess.check_output, command)[1] for _ in range(ROUNDS)]
            print_row([name, statistics.median_low(runs)])


if __name__ == "__main__":
    print_machine()
    fresh_processes()
    walks()
