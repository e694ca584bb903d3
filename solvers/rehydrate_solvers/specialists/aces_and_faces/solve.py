"""Filling the opening book."""

from rehydrate_games.parts.spiel.state import bare
from rehydrate_solvers.driver import Driver, Result, Step, Steps
from rehydrate_solvers.specialists.aces_and_faces.book import arrays_of, values_in
from rehydrate_solvers.specialists.aces_and_faces.claims import search_for
from rehydrate_solvers.specialists.aces_and_faces.openings import Openings, Values
from rehydrate_solvers.specialists.aces_and_faces.turns import sign
from rehydrate_solvers.support.spiel import both_values

BYTES_PER_BOARD = 10
LENT = "Its values come from the whole game's book. `verify` proves them again."


def fill_book(driver: Driver, name: str, lent: Values) -> Steps:
    start, budget, earlier = bare(driver.root), driver.budget, driver.earlier
    openings = Openings(start, budget)
    budget.expect_bytes(BYTES_PER_BOARD * len(openings.positions))
    known = lent | (values_in(earlier) if earlier else {})
    values = {key: known[key] for key in openings.last if key in known}

    def so_far() -> Result:
        return Result(
            "minimax",
            "specialist",
            both_values(driver.request.game, value),
            exploitability=0.0,
            by_exact_method=True,
            arrays=arrays_of(values),
            settings={"search": name},
            evidence={"boards": len(values), "notes": [LENT] if lent else []},
        )

    if missing := [key for key in openings.last if key not in values]:
        search = search_for(len(missing))
        # The value takes a small part of the time, and makes an unfinished book worth keeping.
        yield Step("Proving the value", timed=False)
        value = earlier.value if earlier else search.value(start, budget)
        stage = f"Value {value:g}. Filling the book"
        for key in missing:
            yield Step(stage, len(values), len(openings.last), budget.progress.detail, so_far)
            values[key] = search.own_value(openings.positions[key], budget)
    values, own = openings.backed_up(values)
    value = float(sign(start) * own)
    return so_far()
