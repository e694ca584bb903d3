"""Uptake: our search beside OpenSpiel's `alpha_beta_search`, then full deals solved and played.

Runs on Linux and macOS, on one thread. Each solve and each game gets fresh tables, whose making
is in our time.
"""

import argparse
import random
import resource
import statistics
import subprocess
import sys
import time

import pyspiel

from measure import print_header, print_machine, print_row
from rehydrate.session.session import Session
from rehydrate_solvers.budget import Budget, on_one_core
from rehydrate_solvers.request import Request
from rehydrate_solvers.solve import Job
from searching import beside_open_spiel, dealt

GRIDS = ((3, 4), (3, 5), (4, 4), (4, 5))
SEEDS = range(1000, 1029)  # nothing was tuned on these
PERSONS_SECONDS = 10
LONG_MOVE = 2  # CPU seconds


def solved(game: pyspiel.Game) -> tuple[float, list[float]]:
    """The value, and the CPU seconds until `solve` has it, the best line and the whole table."""
    began, times = time.process_time(), []
    job = Job(Request(game), Budget())
    job.on_proved = lambda _: times.append(time.process_time() - began)
    return job.run().value, [*times, time.process_time() - began]


def by_peer(program: str, game: pyspiel.Game) -> tuple[float, float]:
    """The value, and the CPU seconds that it took."""

    def spent() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    began = spent()
    printed = subprocess.check_output([program], input=game.settings.deal + "\n", text=True)
    return float(printed), spent() - began


def full_deals(peer: str | None) -> None:
    rows = []
    for seed in SEEDS:
        game = dealt("uptake", seed)
        value, times = solved(game)
        if peer is not None:
            theirs, seconds = by_peer(peer, game)
            assert theirs == value, f"the peer disagrees on seed {seed}"
            times.append(seconds)
        rows.append(times)
        print(f"Seed {seed}:", *(f"{seconds:.2f}" for seconds in times), file=sys.stderr)
    columns = list(zip(*rows, strict=True))
    titles = ["the value", "with the best line", "the whole `solve`", "the peer's value"]
    print_header(f"CPU seconds, {len(SEEDS)} full deals", *titles[: len(columns)])
    for name, pick in (("median", statistics.median), ("worst", max), ("total", sum)):
        print_row([name, *(f"{pick(column):.1f}" for column in columns)])
    if peer is not None:
        shares = (sum(column) / sum(columns[-1]) for column in columns)
        print_row(["total, over the peer's", *(f"{share:.2f}" for share in shares)])


def played(seed: int, seat: int, persons_seconds: float) -> tuple[bool, float]:
    """Whether every move of `best` was proved, and the most CPU seconds that one took.

    The person moves at random, after so many CPU seconds or as soon as there is no more to ponder.
    """
    session, rng = Session(dealt("uptake", seed), seat, "best", seed), random.Random(seed)
    is_proved, longest = True, 0.0
    while not session.state.is_terminal():
        began = time.process_time()
        if session.is_persons_turn:
            if persons_seconds:
                session.ponder()
            while session.thinker.is_pondering and time.process_time() - began < persons_seconds:
                time.sleep(0.02)
            session.advance(rng.choice(session.state.legal_actions()))
        else:
            mover = session.state.current_player()
            session.advance()
            is_proved &= not session.was_estimated(mover)
            longest = max(longest, time.process_time() - began)
    return is_proved, longest


def at_the_table() -> None:
    """A person who moves at once is the harder case, so only the slow games are played again."""
    print_header("`best` moves", "the person takes", "every move proved", "longest move")
    for seat, name in ((1, "first"), (0, "second")):
        seeds = list(SEEDS)
        for seconds in (0, PERSONS_SECONDS):
            games = {seed: played(seed, seat, seconds) for seed in seeds}
            proved = sum(is_proved for is_proved, _ in games.values())
            longest = max((wait for _, wait in games.values()), default=0)
            print_row([name, f"{seconds} s", f"{proved} of {len(games)}", f"{longest:.2f}"])
            seeds = [seed for seed, (ok, wait) in games.items() if not ok or wait > LONG_MOVE]


def print_peak_memory() -> None:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"\nPeak memory so far: {peak * (1 if sys.platform == 'darwin' else 1024) / 1e6:.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--peer",
        help="a program that reads a deal such as 2H-KC-... and prints its value, run in turn",
    )
    peer = parser.parse_args().peer
    with on_one_core():
        print_machine()
        beside_open_spiel([f"uptake(rows={rows},cols={cols})" for rows, cols in GRIDS])
        full_deals(peer)
        print_peak_memory()
        at_the_table()
        print_peak_memory()
