"""Exploitability for the CPU time: our `mccfr` beside OpenSpiel's two C++ solvers.

Our time is that of the whole `solve`: the walk, the sampling, the table and its trial. OpenSpiel
then samples for as long. A figure is the mean of three seeds.
"""

import statistics
import time

import pyspiel

import rehydrate
from measure import print_header, print_machine, print_row, timed

GAMES, SECONDS, SEEDS = ("leduc_poker", "liars_dice"), 2, range(3)
PEERS = {
    "external": pyspiel.ExternalSamplingMCCFRSolver,
    "outcome": pyspiel.OutcomeSamplingMCCFRSolver,
}


def race(form, sampling, seed):
    """The CPU seconds, our exploitability and OpenSpiel's."""
    method = f"mccfr(sampling={sampling})"
    table, took = timed(
        lambda: rehydrate.solve(form.game, method=method, seconds=SECONDS, seed=seed)
    )
    peer, end = PEERS[sampling](form.game, seed=seed), time.process_time() + took.cpu
    while time.process_time() < end:
        for _ in range(20):
            peer.run_iteration()
    gaps = (form.exploitability(form.strategy(each)) for each in (table, peer.average_policy()))
    return took.cpu, *gaps


if __name__ == "__main__":
    print_machine()
    rehydrate.solve("kuhn_poker", method="mccfr", iterations=10)
    print_header("game", "sampling", "CPU seconds", "ours", "OpenSpiel's", "ratio")
    for name in GAMES:
        form = rehydrate.sequence_form(name)
        for sampling in PEERS:
            runs = [race(form, sampling, seed) for seed in SEEDS]
            seconds, ours, theirs = map(statistics.fmean, zip(*runs, strict=True))
            figures = [f"{seconds:.1f}", f"{ours:.3f}", f"{theirs:.3f}", f"{theirs / ours:.1f}x"]
            print_row([name, sampling, *figures])
