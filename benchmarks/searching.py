"""What the benchmarks of exact searches share: dealing, and the race with OpenSpiel."""

import signal
import time

import pyspiel
from open_spiel.python.algorithms.minimax import alpha_beta_search

import rehydrate
from measure import print_header, print_row, timed
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.deals import with_deal_drawn
from rehydrate_solvers.specialists import exact_search

PEER_SECONDS = 20  # of CPU time


def dealt(name: str, seed: int = 0) -> pyspiel.Game:
    return with_deal_drawn(rehydrate.load_game(name), seed)


def our_value(game: pyspiel.Game) -> tuple[float, int]:
    """The value from a fresh search, and the positions that it took."""
    search = exact_search(game)
    return search.value(game.opening, Budget()), search.positions


def first_move_values(game: pyspiel.Game) -> dict[str, float]:
    search, start = exact_search(game), game.opening
    return {start.label(a): search.value_after(start, a, Budget()) for a in start.legal_actions()}


def peer_value(game: pyspiel.Game) -> float | None:
    deadline = time.process_time() + PEER_SECONDS

    # A timer of CPU time would be simpler, but on Linux it coarsens the clock that times us.
    def check_the_time(*_: object) -> None:
        if time.process_time() > deadline:
            raise TimeoutError
        signal.alarm(1)

    signal.signal(signal.SIGALRM, check_the_time)
    signal.alarm(PEER_SECONDS)
    try:
        depth = game.max_game_length()
        return alpha_beta_search(game, maximum_depth=depth, maximizing_player_id=0)[0]
    except TimeoutError:
        return None
    finally:
        signal.alarm(0)


def beside_open_spiel(names: list[str]) -> None:
    """Time both on ever larger games, until OpenSpiel's `alpha_beta_search` runs out of time."""
    our_value(dealt(names[0]))  # compiles
    print_header("game", "OpenSpiel", "ours", "positions", "ratio")
    for name in names:
        game = dealt(name)
        (value, positions), ours = timed(our_value, game)
        theirs, peer = timed(peer_value, game)
        if theirs is None:
            print_row([name, f"over {PEER_SECONDS}", ours, f"{positions:,}", ""])
            return
        assert theirs == value
        print_row([name, peer, ours, f"{positions:,}", f"{peer.cpu / ours.cpu:,.0f}x"])
