"""From the backward induction to a table."""

from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.spiel.state import bare
from rehydrate_solvers.driver import Driver, Result, Step, Steps
from rehydrate_solvers.specialists.gops.fit import FEATURES, Fit
from rehydrate_solvers.specialists.gops.fitting import Fitting
from rehydrate_solvers.specialists.gops.induction import Induction
from rehydrate_solvers.specialists.gops.payoffs import estimated_value
from rehydrate_solvers.specialists.gops.positions import Start, layers_from
from rehydrate_solvers.specialists.gops.solution import MOST_TO_SOLVE, Solution
from rehydrate_solvers.support import spiel

ASK_FOR_BIDS = "To see how to bid, name the prize with --after, or export the table."
TOO_LARGE = (
    f"Over {MOST_TO_SOLVE // 10**6} million positions are too many to hold, so their values were "
    "fitted. cards=11 and returns=margin are solved exactly."
)


def solve(driver: Driver, name: str) -> Steps:
    game, root = driver.request.game, driver.root
    if root.is_terminal():
        raise RehydrateError("Those moves end the game. Leave out the last round.")
    start = Start.of(bare(root))
    yield Step("Listing the positions", timed=False)
    if not (layers := layers_from(start, MOST_TO_SOLVE)):
        return (yield from _estimate(driver, start))
    driver.budget.expect_bytes(sum(8 * layer.size + layer.ladders.nbytes for layer in layers))
    saved = {} if driver.earlier is None else driver.earlier.extras
    solution = Solution.from_arrays(start, saved)
    induction = Induction(solution, layers, saved.get("resume.rows"))

    def so_far() -> Result:
        is_proved = solution.is_finished
        begun = {} if induction.begun is None else {"resume.rows": induction.begun}
        positions = sum(layer.size for layer in solution.layers.values())
        return Result(
            "induction",
            "specialist",
            spiel.both_values(game, solution.value if is_proved else estimated_value(start)),
            exploitability=0.0 if is_proved else None,
            by_exact_method=True,
            arrays=solution.arrays() | begun,
            settings={"asked": driver.request.method, "search": name, "positions": positions},
            evidence={"notes": [ASK_FOR_BIDS] if root.is_chance_node() else []},
        )

    for step in induction.steps():
        yield step._replace(so_far=so_far)
    return so_far()


def _estimate(driver: Driver, start: Start) -> Steps:
    request, layers = driver.request, layers_from(start)
    driver.budget.expect_bytes(sum((FEATURES + 1) * layer.ladders.nbytes for layer in layers))
    earlier = driver.earlier
    if earlier is not None and earlier.header.seed != request.seed:
        raise driver.cannot_resume("another seed")
    fit = Fit.from_arrays(start, {} if earlier is None else earlier.extras)

    def so_far() -> Result:
        value = fit.value(start)
        return Result(
            "fitted induction",
            "specialist",
            spiel.both_values(request.game, estimated_value(start) if value is None else value),
            arrays=fit.arrays(),
            settings={"asked": request.method, "search": "a sample of prizes and leads"},
            evidence={"notes": [TOO_LARGE] + [ASK_FOR_BIDS] * driver.root.is_chance_node()},
        )

    for step in Fitting(start, fit, layers, request.seed).steps(driver.budget):
        yield step._replace(so_far=so_far)
    return so_far()
