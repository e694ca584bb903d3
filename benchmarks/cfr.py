"""Time to exploitability 1e-4, beside OpenSpiel's C++ CFR+ and, if installed, LiteEFG's.

The peers would take minutes, so each is timed for a stated number of iterations and scaled to
the number that CFR+ needs. Our `cfr+`, the same algorithm, counts those. The peers' time has no
exploitability checks in it. Ours has them, and the making of the table too.
Ours and the peers take turns, so that a change in the machine's speed touches all alike.
"""

import contextlib
import importlib.util
import io
import os
import statistics
import tempfile
from collections.abc import Callable
from typing import Any
from unittest import mock

import pyspiel

import rehydrate
from measure import CFR_GAMES, Time, print_header, print_machine, print_row, timed
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.request import Request
from rehydrate_solvers.sequence_form.best_response import certify
from rehydrate_solvers.sequence_form.build import forget_form
from rehydrate_solvers.sequence_form.cfr import Cfr
from rehydrate_solvers.sequence_form.solve import Problem, solve_problem
from rehydrate_solvers.sequence_form.variants import VARIANTS
from rehydrate_solvers.tree_size import estimate_histories

TARGET = 1e-4
PEER_SECONDS = 1.2  # in each round
ROUNDS = 5


def build(game: pyspiel.Game) -> Problem:
    forget_form()
    histories = estimate_histories(game.new_initial_state())
    return Problem.build(Request(game, target=TARGET), Budget(), histories)


def cfr_plus_iterations(problem: Problem) -> int:
    cfr = Cfr(problem.form, VARIANTS["cfr+"], problem.free, problem.locked)
    while certify(problem.form, cfr.average_strategy()).exploitability > TARGET:
        cfr.run(1)
    return cfr.iterations


def open_spiel_step(game: pyspiel.Game) -> Callable[[], Any]:
    return pyspiel.CFRPlusSolver(game).evaluate_and_update_policy


def lite_efg_step(game: pyspiel.Game) -> Callable[[], Any]:
    import LiteEFG
    from LiteEFG.baselines import CFRplus

    # It writes a copy of each game under the home folder.
    with (
        tempfile.TemporaryDirectory() as home,
        mock.patch.dict(os.environ, HOME=home),
        contextlib.redirect_stdout(io.StringIO()),
    ):
        environment, graph = LiteEFG.OpenSpielEnv(game), CFRplus.graph()
        environment.set_graph(graph)

    def step() -> None:
        graph.update_graph(environment)
        environment.update_strategy(graph.current_strategy())

    return step


def time_a_peer(step: Callable[[], Any]) -> list[Time]:
    """The time of each iteration of one round."""
    steps: list[Time] = []
    while sum(time.wall for time in steps) < PEER_SECONDS:
        steps.append(timed(step)[1])
    return steps


def mean(times: list[Time]) -> Time:
    return Time(*map(statistics.fmean, zip(*times, strict=True)))


def ratio(peer: Time, own: Time) -> Time:
    return Time(peer.wall / own.wall, peer.cpu / own.cpu)


def times(ratios: list[Time]) -> str:
    wall, cpu = map(statistics.geometric_mean, zip(*ratios, strict=True))
    return f"{wall:,.0f}x ({cpu:,.0f}x)"


def main() -> None:
    print_machine()
    peers = {"OpenSpiel": open_spiel_step}
    if importlib.util.find_spec("LiteEFG"):
        peers["LiteEFG"] = lite_efg_step
    rehydrate.solve("liars_dice", iterations=2)
    results: dict[str, list[tuple[list[object], Time, Time]]] = {peer: [] for peer in peers}
    print_header("game", "our walk", "our solve", "iterations of CFR+")
    for name, string in CFR_GAMES.items():
        game = rehydrate.load_game(string)
        needed = cfr_plus_iterations(build(game))
        started = {peer: timed(set_up, game) for peer, set_up in peers.items()}
        walks, solves, steps = [], [], {peer: [] for peer in peers}
        for _ in range(ROUNDS):
            problem, walk = timed(build, game)
            table, solve = timed(solve_problem, problem, Budget())
            assert table.exploitability <= TARGET
            walks.append(walk)
            solves.append(solve)
            for peer, (step, _) in started.items():
                steps[peer] += time_a_peer(step)
        walk, solve = mean(walks), mean(solves)
        print_row([name, walk, solve, needed])
        for peer, (_, setting_up) in started.items():
            solving = mean(steps[peer]).scaled(needed)
            whole = ratio(solving.plus(setting_up), solve.plus(walk))
            results[peer].append(([name, len(steps[peer]), solving], ratio(solving, solve), whole))
    for peer, rows in results.items():
        print_header(peer, "iterations timed", "its solve", "solving alone", "with the walk")
        for cells, alone, whole in rows:
            print_row([*cells, times([alone]), times([whole])])
        print_row(["geometric mean", "", "", *(times([row[i] for row in rows]) for i in (1, 2))])


if __name__ == "__main__":
    main()
