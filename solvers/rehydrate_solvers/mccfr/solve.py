"""The method `mccfr`: choosing what runs it, and making a table of what it finds."""

import contextlib
import math
import random
import statistics
from collections.abc import Iterable, Sequence
from typing import Any

import pyspiel

from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.seats import TERMINAL
from rehydrate_games.parts.spiel.state import bare
from rehydrate_games.registry import short_name
from rehydrate_solvers import tree_size
from rehydrate_solvers.budget import Budget, Stopped
from rehydrate_solvers.driver import NO_GAME_ENDED, Driver, Result, Step, Steps
from rehydrate_solvers.mccfr.in_open_spiel import OpenSpielSampler, open_spiel_can_sample
from rehydrate_solvers.mccfr.in_python import PythonSampler
from rehydrate_solvers.mccfr.sampler import (
    BY_OPEN_SPIEL,
    IN_PYTHON,
    ON_THE_SIMULATOR,
    ON_THE_TREE,
    Listed,
    Sampler,
    trial,
)
from rehydrate_solvers.simulators import has_simulator
from rehydrate_solvers.support import spiel
from rehydrate_solvers.support.intervals import margin_of
from rehydrate_solvers.tables.rows import Rows

USUAL_ITERATIONS = 100_000
USUAL_MOVES = 3_000_000  # ends a run with no stated budget sooner, if its games are long
TRIAL_GAMES, TRIAL_MOVES, BRIEF_TRIAL_MOVES = 10_000, 300_000, 20_000
SECONDS_TO_LIST_A_CHECKPOINT = 1.0
MOST_TO_WALK = 1_000_000  # histories
HISTORIES_FOR_AN_ITERATION = 50  # walking these takes about as long as one iteration in Python
WIDEST_TRAVERSAL = 100_000  # positions, in one iteration of external sampling


def solve_by_sampling(driver: Driver, histories: float, is_hurried: bool = False) -> Steps:
    """In a hurry it loads nothing and walks nothing."""
    request, budget = driver.request, driver.budget
    run = _sampler(driver, histories, is_hurried)

    def so_far() -> Result:
        rows = run.listed(Budget(SECONDS_TO_LIST_A_CHECKPOINT))
        returns = trial(run, rows, BRIEF_TRIAL_MOVES, Budget(0.1))
        return _result(driver, run, rows, returns, is_resumable=True)

    budgeted = request.iterations or request.seconds
    last = request.iterations or (math.inf if budgeted else USUAL_ITERATIONS)
    most_moves = math.inf if budgeted or run.name != IN_PYTHON else USUAL_MOVES
    began, done, finishing = budget.elapsed, 0.0, 0.0
    while (done := max(run.iterations / last, run.moves / most_moves)) < 1 and not run.is_full:
        if run.iterations and (budget.spent or budget.left < finishing):
            break
        with contextlib.suppress(Stopped):  # the next step finds out why
            run.run(int(min(run.batch, last - run.iterations)), budget)
        finishing = run.seconds_to_finish(budget.elapsed - began)
        share = max(done, (budget.elapsed + finishing) / budget.seconds)
        yield Step("Sampling", min(share, 1), 1, f"{run.iterations:,} iterations", so_far, False)
    driver.notes += ["It stopped when its table had filled the memory it may take."] * run.is_full
    driver.is_cut_short |= done < 1 and not run.is_full
    yield Step("Listing its rows", so_far=so_far, timed=False)
    rows, returns = run.listed(budget.for_share(0.5)), []
    # A short solve stays short.
    for game in trial(run, rows, min(TRIAL_MOVES, BRIEF_TRIAL_MOVES + run.moves // 2), budget):
        returns.append(game)
        yield Step("Trying it out", detail=f"{len(returns):,} games", timed=False)
        if len(returns) >= TRIAL_GAMES:
            break
    return _result(driver, run, rows, returns, driver.is_cut_short)


def _sampler(driver: Driver, histories: float, is_hurried: bool) -> Sampler:
    request, earlier, game = driver.request, driver.earlier, driver.request.game
    sampling, name = request.parameters.get("sampling"), _quickest(driver, histories, is_hurried)
    if earlier is not None:
        settings = earlier.header.settings
        stored = settings.get("sampling", "outcome")
        if (earlier.method, earlier.header.seed, sampling or stored) != (
            "mccfr",
            request.seed,
            stored,
        ):
            raise driver.cannot_resume("another method or seed")
        sampling, name = stored, settings.get("search", IN_PYTHON)
    arguments = bare(driver.root), game, request.seed
    run: Sampler | None = None
    if name == ON_THE_TREE:
        from rehydrate_solvers.mccfr.compiled import TreeSampler

        tree = TreeSampler(*arguments, sampling != "outcome")
        with contextlib.suppress(tree_size.TooLarge), driver.budget.apart("build"):
            tree.walk(driver.budget)
            run = tree
    if run is None:
        if sampling == "external":
            _check_traversal(game)
        kind: Any = OpenSpielSampler if name == BY_OPEN_SPIEL else PythonSampler
        if name == ON_THE_SIMULATOR:
            from rehydrate_solvers.mccfr.compiled import SimulatorSampler as kind
        run = kind(*arguments, sampling == "external")
    assert run is not None
    if earlier is not None:
        run.restore(earlier)
        run.iterations, run.moves = (earlier.header.settings[n] for n in ("iterations", "moves"))
    return run


def _quickest(driver: Driver, histories: float, is_hurried: bool) -> str:
    request, game = driver.request, driver.request.game
    if is_hurried or request.after:
        return IN_PYTHON
    most = min(MOST_TO_WALK, (request.iterations or math.inf) * HISTORIES_FOR_AN_ITERATION)
    takes_turns = game.get_type().dynamics == pyspiel.GameType.Dynamics.SEQUENTIAL
    if request.method == "mccfr" and histories <= most and takes_turns:
        return ON_THE_TREE
    if has_simulator(game) and not game.settings.deal:
        return ON_THE_SIMULATOR
    return BY_OPEN_SPIEL if open_spiel_can_sample(game) else IN_PYTHON


def _check_traversal(game: pyspiel.Game) -> None:
    """By Knuth's estimate again, in which only one player's moves branch."""
    rng, probes, total = random.Random(0), 10, 0.0
    for _ in range(probes):
        state, widths = bare(game.new_initial_state()), [1.0] * game.num_players()
        while state.current_player() != TERMINAL:
            for player in spiel.movers(state):
                widths[player] *= len(spiel.actions_of(state, player))
            if (total := total + max(widths)) > probes * WIDEST_TRAVERSAL:
                raise RehydrateError(
                    f"In {short_name(game)}, one iteration of external sampling would visit over "
                    f"{WIDEST_TRAVERSAL:,} positions. Use mccfr(sampling=outcome)."
                )
            state = spiel.random_step(state, rng)


def _result(
    driver: Driver,
    run: Sampler,
    rows: Listed,
    games: Iterable[Sequence[float]],
    is_resumable: bool,
) -> Result:
    returns, values = list(zip(*games, strict=True)), [0.0] * run.game.num_players()
    evidence: dict[str, Any] = {"notes": [NO_GAME_ENDED]}
    if returns and len(returns[0]) > 1:
        values = [statistics.fmean(column) for column in returns]
        margins = [margin_of(column) for column in returns]
        intervals = [[value - m, value + m] for value, m in zip(values, margins, strict=True)]
        evidence = {"self_play_games": len(returns[0]), "intervals_95": intervals}
    sampling = "external" if run.is_external else "outcome"
    settings = {"asked": driver.request.method, "iterations": run.iterations, "moves": run.moves}
    return Result(
        "mccfr",
        run.kind,
        values,
        rows=Rows.of(rows.values()),
        arrays=run.arrays() if is_resumable else {},
        settings=settings
        | {"sampling": sampling, "search": run.name, "as": f"mccfr(sampling={sampling})"},
        evidence=evidence,
    )
