"""From the folded game to a table whose exploitability is that of the real game."""

import contextlib
import dataclasses

import numpy as np

from rehydrate_solvers.driver import Driver, Result, Step, Steps, TimeIsUp
from rehydrate_solvers.sequence_form import best_response
from rehydrate_solvers.sequence_form.cfr import Cfr, Convergence
from rehydrate_solvers.sequence_form.variants import VARIANTS
from rehydrate_solvers.specialists.liar.folding import fold
from rehydrate_solvers.specialists.liar.proof import prove
from rehydrate_solvers.specialists.liar.strategy import Strategy
from rehydrate_solvers.support.spiel import both_values
from rehydrate_solvers.tables.rows import Array

MOST_SEQUENCES_FOR_LP = 12_000  # about a second


def solve(driver: Driver, name: str) -> Steps:
    request, budget, earlier = driver.request, driver.budget, driver.earlier
    with budget.apart("build"):
        folded = fold(request.game.settings, budget)
    form, free = folded.form, np.ones(folded.form.sets, bool)
    budget.expect_bytes(12 * (form.sets + form.sequences))

    def unproved(strategy: Array, method: str, arrays: dict[str, Array], **settings: int) -> Result:
        """A best response in the cut game alone leaves it an estimate."""
        strategy = best_response.with_sensible_replies(form, strategy, free)
        values, gap = best_response.certify(form, strategy)
        return Result(
            method,
            "specialist",
            values,
            by_exact_method=method == "lp",
            arrays=folded.arrays(strategy, best_response.action_values(form, strategy)) | arrays,
            settings={"asked": "auto", "search": name, "target": request.goal} | settings,
            evidence={"folded_sets": form.sets, "cut_exploitability": gap},
        )

    if form.sequences <= MOST_SEQUENCES_FOR_LP and request.is_open_ended:
        from rehydrate_solvers.sequence_form.lp import solve_lp

        return _proved(unproved(solve_lp(form, free, form.uniform(), budget), "lp", {}), driver)
    cfr = Cfr(form, VARIANTS["auto"], free, form.uniform())
    run = Convergence(cfr, driver, None if earlier is None else earlier.extras["resume.best"])

    def so_far() -> Result:
        best = run.best_strategy()
        arrays = run.arrays() | {"resume.best": best}
        return unproved(run.tidied(best), cfr.variant.method, arrays, iterations=cfr.iterations)

    with contextlib.suppress(TimeIsUp):
        yield from run.steps(so_far)
    result = so_far()
    yield Step("Proving it in the real game", so_far=lambda: result, timed=False)
    return _proved(result, driver)


def _proved(result: Result, driver: Driver) -> Result:
    game = driver.request.game
    with driver.budget.apart("proof"):
        proof = prove(game.settings, Strategy(result.arrays), driver.budget)
    return dataclasses.replace(
        result,
        values=both_values(game, proof.value),
        exploitability=proof.exploitability,
        evidence=result.evidence | {"best_responses": proof.best, "nodes": proof.nodes},
    )
