"""Uptake: our search beside OpenSpiel's `alpha_beta_search`, then on full deals alone.

Runs on Linux and macOS. Each deal gets a fresh table, whose making is in our time.
"""

import resource
import signal
import statistics
import sys

import pyspiel
from open_spiel.python.algorithms.minimax import alpha_beta_search

import rehydrate
from measure import print_header, print_machine, print_row, timed
from rehydrate_solvers.deals import with_deal_drawn
from rehydrate_solvers.effort import Effort
from rehydrate_solvers.specialists import exact_search

GRIDS = ((3, 4), (3, 5), (4, 4), (4, 5))
PEER_SECONDS = 60
FULL_DEALS = 29


def deal(rows: int, cols: int, seed: int) -> pyspiel.Game:
    return with_deal_drawn(rehydrate.load_game(f"uptake(rows={rows},cols={cols})"), seed)


def our_value(game: pyspiel.Game) -> tuple[float, int]:
    search = exact_search(game)
    return search.value(game.opening, Effort()), search.positions


def peer_value(game: pyspiel.Game) -> float | None:
    def give_up(*_: object) -> None:
        raise TimeoutError

    signal.signal(signal.SIGALRM, give_up)
    signal.alarm(PEER_SECONDS)
    try:
        return alpha_beta_search(game, maximizing_player_id=0)[0]
    except TimeoutError:
        return None
    finally:
        signal.alarm(0)


def beside_open_spiel() -> None:
    print_header("grid, seed 0", "OpenSpiel", "ours", "positions", "ratio")
    for rows, cols in GRIDS:
        game = deal(rows, cols, seed=0)
        (value, positions), ours = timed(our_value, game)
        theirs, peer = timed(peer_value, game)
        if theirs is None:
            print_row([f"{rows}x{cols}", f"over {PEER_SECONDS}", ours, f"{positions:,}", ""])
            return
        assert theirs == value
        print_row([f"{rows}x{cols}", peer, ours, f"{positions:,}", f"{peer.cpu / ours.cpu:,.0f}x"])


def full_deals() -> None:
    runs = [timed(our_value, deal(5, 5, seed)) for seed in range(FULL_DEALS)]
    seconds, positions = [time.cpu for _, time in runs], [found[1] / 1e6 for found, _ in runs]
    print_header(f"value of {FULL_DEALS} full deals", "CPU seconds", "million positions")
    for name, pick in (("median", statistics.median), ("worst", max)):
        print_row([name, f"{pick(seconds):.1f}", f"{pick(positions):.1f}"])
    print(f"\n{sum(s > 9.5 for s in seconds)} of them took longer than a bot may think in `play`.")
    _, whole = timed(rehydrate.solve, deal(5, 5, seed=0))
    print(f"The whole table of seed 0, with every first move, took {whole}.")
    unit = 1 if sys.platform == "darwin" else 1024
    print(
        f"\nPeak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6:.0f} MB"
    )


if __name__ == "__main__":
    print_machine()
    rehydrate.solve(deal(3, 3, seed=0))
    beside_open_spiel()
    full_deals()
