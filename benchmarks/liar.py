"""Liar!: how long the nine-card game takes, and the specialist beside the general solver."""

import resource

import rehydrate
from measure import print_header, print_machine, print_row, timed
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.request import Request
from rehydrate_solvers.solve import Job

TARGET = 1e-4


def main():
    print_machine()
    small = rehydrate.load_game("liar(small)")
    rehydrate.solve("kuhn_poker", method="pcfr+")
    print_header("to 1e-4", "general solver", "specialist", "ratio")
    general = timed(lambda: rehydrate.solve(small, method="pcfr+", target=TARGET))[1]
    special = timed(lambda: rehydrate.solve(small, method="specialist", target=TARGET))[1]
    print_row(["liar(small)", general, special, f"{general.cpu / special.cpu:,.0f}x"])

    job = Job(Request(rehydrate.load_game("liar"), target=TARGET), Budget())
    table, took = timed(job.run)
    print_header("nine cards", "fold", "solve", "prove", "all", "exploitability", "peak MB")
    phases = [f"{job.seconds[phase]:.1f}" for phase in ("build", "solve", "proof")]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    iterations = f"{table.header.settings['iterations']:,} iterations"
    print_row([iterations, *phases, took, f"{table.exploitability:.2e}", peak])


if __name__ == "__main__":
    main()
