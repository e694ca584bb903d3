"""Exploitability against CPU time, for our solvers and OpenSpiel's: results/solver-race.csv.

Nothing is scaled up: each solver runs until its time is spent or it reaches the floor. The one
that has had least time goes next, so that a change in the machine's speed touches all alike.
Setting up is on the clock, and measuring exploitability is not. The games are OpenSpiel's C++ ones.
"""

import functools
import math
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pyspiel

sys.path.append(str(Path(__file__).parents[1] / "benchmarks"))

from cfr import build
from measure import timed
from rehydrate.terminal.progress import progress_bar
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.mccfr.compiled import TreeSampler
from rehydrate_solvers.sequence_form.best_response import certify
from rehydrate_solvers.sequence_form.cfr import AS_OPEN_SPIEL, Cfr
from rehydrate_solvers.sequence_form.form import SequenceForm
from rehydrate_solvers.sequence_form.lp import solve_lp
from rehydrate_solvers.sequence_form.variants import VARIANTS
from rehydrate_solvers.tables.rows import Array
from writing import write_csv

GOOFSPIEL = "goofspiel(num_cards=4,imp_info=True,points_order=descending)"
GAMES = {
    "Leduc poker": "leduc_poker",
    "Goofspiel": f"turn_based_simultaneous_game(game={GOOFSPIEL})",
}
HEATS, SECONDS, FLOOR = 3, 2.0, 1e-5  # a heat's number seeds the sampling
GROWTH = 1.6  # of the iterations, from one measurement to the next
FIRST_SAMPLES = 500
METHODS = ("cfr", "cfr+", "dcfr", "pcfr+", "auto")

Policy = dict[str, list[tuple[int, float]]]


class Solver(NamedTuple):
    run: Callable[[int], object]  # so many more iterations
    by_open_spiel: Callable[[], float]  # its exploitability now
    by_us: Callable[[], float] | None = None  # the same, far sooner
    first_run: int = 1


def repeated(step: Callable[[], object]) -> Callable[[int], None]:
    def run(iterations: int) -> None:
        for _ in range(iterations):
            step()

    return run


def as_policy(form: SequenceForm, strategy: Array) -> Policy:
    rows = form.rows(strategy, strategy)
    return {row.key: list(zip(row.actions, row.probabilities, strict=True)) for row in rows}


def on_the_tree(game: pyspiel.Game, form: SequenceForm, run: Any, strategy: Any) -> Solver:
    return Solver(
        run,
        lambda: pyspiel.exploitability(game, as_policy(form, strategy())),
        lambda: certify(form, strategy()).exploitability,
    )


def our_cfr(method: str, game: pyspiel.Game, seed: int) -> Solver:
    problem = build(game)
    cfr = Cfr(problem.form, VARIANTS[method], problem.free, problem.locked)
    run = functools.partial(cfr.run, in_32_bits=method not in AS_OPEN_SPIEL)
    return on_the_tree(game, problem.form, run, cfr.average_strategy)


def our_lp(game: pyspiel.Game, seed: int) -> Solver:
    problem = build(game)
    solved = functools.cache(lambda: solve_lp(problem.form, problem.free, problem.locked, Budget()))
    return on_the_tree(game, problem.form, repeated(solved), solved)


def our_mccfr(is_external: bool, game: pyspiel.Game, seed: int) -> Solver:
    sampler, budget = TreeSampler(game.new_initial_state(), game, seed, is_external), Budget()
    sampler.walk(budget)
    uniform = functools.cache(lambda: pyspiel.UniformRandomPolicy(game).policy_table())

    def exploitability() -> float:
        rows = sampler.listed(budget).values()
        visited = {row.key: list(zip(row.actions, row.probabilities, strict=True)) for row in rows}
        return pyspiel.exploitability(game, uniform() | visited)

    return Solver(lambda count: sampler.run(count, budget), exploitability, first_run=FIRST_SAMPLES)


def their_cfr(kind: Any, game: pyspiel.Game, seed: int) -> Solver:
    solver = kind(game)
    run = repeated(solver.evaluate_and_update_policy)
    return Solver(run, lambda: pyspiel.exploitability(game, solver.average_policy()))


def their_mccfr(kind: Any, game: pyspiel.Game, seed: int) -> Solver:
    solver = kind(game, seed=seed)
    return Solver(
        repeated(solver.run_iteration),
        lambda: pyspiel.nash_conv(game, solver.average_policy(), True) / 2,
        first_run=FIRST_SAMPLES,
    )


SOLVERS = {
    **{("rehydrate", method): functools.partial(our_cfr, method) for method in METHODS},
    ("rehydrate", "lp"): our_lp,
    ("rehydrate", "mccfr"): functools.partial(our_mccfr, False),
    ("rehydrate", "external"): functools.partial(our_mccfr, True),
    ("OpenSpiel", "cfr"): functools.partial(their_cfr, pyspiel.CFRSolver),
    ("OpenSpiel", "cfr+"): functools.partial(their_cfr, pyspiel.CFRPlusSolver),
    ("OpenSpiel", "mccfr"): functools.partial(their_mccfr, pyspiel.OutcomeSamplingMCCFRSolver),
    ("OpenSpiel", "external"): functools.partial(their_mccfr, pyspiel.ExternalSamplingMCCFRSolver),
}


def lane(set_up: Callable[[], Solver], seconds: float) -> Iterator[dict[str, Any]]:
    """A row for the set-up, and then one after each stretch of iterations."""
    solver, took = timed(set_up)
    clock, done, more, gap = took.cpu, 0, solver.first_run, math.inf
    yield {"iterations": 0, "seconds": clock}
    while not done or (clock < seconds and gap > FLOOR):
        stretch = timed(solver.run, more)[1].cpu
        clock, done, gap = clock + stretch, done + more, (solver.by_us or solver.by_open_spiel)()
        yield {"iterations": done, "seconds": clock, "exploitability": gap}
        fitting = (seconds - clock) / max(stretch, 1e-6) * more
        more = math.ceil(min(done * (GROWTH - 1), 1.05 * fitting))
    if solver.by_us and not math.isclose(gap, theirs := solver.by_open_spiel(), abs_tol=1e-9):
        raise AssertionError(f"We measure exploitability {gap}, and OpenSpiel {theirs}.")


def race(game: pyspiel.Game, seed: int, seconds: float) -> Iterator[dict[str, Any]]:
    lanes = {
        name: lane(functools.partial(set_up, game, seed), seconds)
        for name, set_up in SOLVERS.items()
    }
    clocks = dict.fromkeys(lanes, 0.0)
    while clocks:
        side, method = name = min(clocks, key=clocks.__getitem__)
        if row := next(lanes[name], None):
            clocks[name] = row["seconds"]
            yield {"side": side, "method": method} | row | {"seconds": round(row["seconds"], 5)}
        else:
            del clocks[name]


def main() -> None:
    for set_up in SOLVERS.values():  # compiles and imports, off the clock
        set_up(pyspiel.load_game("leduc_poker"), 0).run(1)
    heats, rows = [(title, heat) for heat in range(HEATS) for title in GAMES], []
    with progress_bar() as show:
        budget = Budget(on_progress=show)
        for done, (title, heat) in enumerate(heats):
            budget.report("Racing", done, len(heats), title)
            game = pyspiel.load_game(GAMES[title])
            rows += [{"game": title, "heat": heat} | row for row in race(game, heat, SECONDS)]
    order = ("game", "heat", "side", "method", "iterations")
    write_csv("solver-race", sorted(rows, key=lambda row: [row[column] for column in order]))


if __name__ == "__main__":
    main()
