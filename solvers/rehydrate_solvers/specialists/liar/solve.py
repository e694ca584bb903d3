"""From the folded game to a table whose exploitability is that of the real game."""

import contextlib
import dataclasses

import numpy as np

from rehydrate_solvers.budget import GRACE_SECONDS, Stopped
from rehydrate_solvers.driver import EXACT_WITHIN, Driver, Result, Step, Steps, TimeIsUp
from rehydrate_solvers.sequence_form import best_response
from rehydrate_solvers.sequence_form.cfr import Cfr, Convergence
from rehydrate_solvers.sequence_form.variants import VARIANTS
from rehydrate_solvers.specialists.liar.folding import Folded, fold
from rehydrate_solvers.specialists.liar.proof import prove
from rehydrate_solvers.specialists.liar.punishing import PUNISHES_SLIPS, with_slips_punished
from rehydrate_solvers.specialists.liar.strategy import Strategy
from rehydrate_solvers.support.spiel import both_values
from rehydrate_solvers.tables.rows import Array

MOST_SEQUENCES_FOR_LP = 12_000  # about a second
PROOF_OVER_FOLD = 5  # in time
ROUNDING = 1e-8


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

    # Time for the proof is set aside if there is enough. Without it the table is an estimate.
    limit, for_proof = budget.seconds, PROOF_OVER_FOLD * budget.phases["build"]
    if for_proof < budget.left:
        budget.seconds -= for_proof

    def finished(result: Result) -> Result:
        is_hurried, budget.seconds = budget.spent, limit
        budget.is_strict, budget.deadline = True, limit + GRACE_SECONDS
        try:
            result = result if is_hurried else _punishing(result, folded, driver)
            return _proved(result, driver)
        except Stopped:
            if budget.interrupted:
                raise
            driver.is_cut_short = True
            driver.notes.append("No time was left to prove it in the real game.")
            return result

    if form.sequences <= MOST_SEQUENCES_FOR_LP and request.is_open_ended:
        from rehydrate_solvers.sequence_form.lp import solve_lp

        return finished(unproved(solve_lp(form, free, form.uniform(), budget), "lp", {}))
    cfr = Cfr(form, VARIANTS["auto"], free, form.uniform())
    run = Convergence(cfr, driver, None if earlier is None else earlier.extras["resume.best"])

    def so_far() -> Result:
        best = run.best_strategy()
        arrays = run.arrays() | {"resume.best": best}
        result = unproved(run.tidied(best), cfr.variant.method, arrays, iterations=cfr.iterations)
        result.settings["as"] = cfr.variant.spelled
        return dataclasses.replace(result, convergence_seconds=list(run.seconds))

    with contextlib.suppress(TimeIsUp):
        yield from run.steps(so_far)
    result = so_far()
    yield Step("Proving it in the real game", so_far=lambda: result, timed=False)
    return finished(result)


def _punishing(result: Result, folded: Folded, driver: Driver) -> Result:
    """With sound play after slips, unless rounding would cost the table its status or target."""
    old = np.concatenate([[1.0, 1.0], result.arrays["class_probability"]])
    with driver.budget.apart("slips"):
        strategy, values = with_slips_punished(folded.form, old, driver.budget)
    gap = best_response.certify(folded.form, strategy).exploitability
    before = result.evidence["cut_exploitability"]
    promised = EXACT_WITHIN if result.by_exact_method else driver.request.goal
    if gap > (promised if before <= promised else before + ROUNDING):
        return result
    return dataclasses.replace(
        result,
        arrays=result.arrays | folded.arrays(strategy, values),
        evidence=result.evidence | {"cut_exploitability": gap, PUNISHES_SLIPS: True},
    )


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
