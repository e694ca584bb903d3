"""From the backward induction to a table."""

from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.spiel.state import bare
from rehydrate_solvers.driver import Driver, Result, Step, Steps
from rehydrate_solvers.specialists.gops.induction import Induction
from rehydrate_solvers.specialists.gops.payoffs import estimated_value
from rehydrate_solvers.specialists.gops.positions import Start, layers_from
from rehydrate_solvers.specialists.gops.solution import MOST_TO_SOLVE, Solution
from rehydrate_solvers.support import spiel
from rehydrate_solvers.tree_size import TooLarge

ASK_FOR_BIDS = "To see how to bid, name the prize with --after, or export the table."


def solve(driver: Driver, name: str) -> Steps:
    game, root = driver.request.game, driver.root
    if root.is_terminal():
        raise RehydrateError("Those moves end the game. Leave out the last round.")
    start = Start.of(bare(root))
    yield Step("Listing the positions", timed=False)
    if not (layers := layers_from(start, MOST_TO_SOLVE)):
        raise TooLarge(
            f"{game.short_name} has over {MOST_TO_SOLVE // 10**6} million positions, too "
            "many to hold. Use returns=margin, or fewer cards: cards=11 fits."
        )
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
