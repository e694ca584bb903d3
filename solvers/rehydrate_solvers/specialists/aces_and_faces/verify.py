"""Proving a book again, from the rules and a fresh search."""

import random

from rehydrate_games.parts.spiel.state import bare
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.specialists.aces_and_faces.claims import search_for
from rehydrate_solvers.specialists.aces_and_faces.openings import Openings, Values, is_early
from rehydrate_solvers.specialists.aces_and_faces.turns import sign
from rehydrate_solvers.support.spiel import both_values
from rehydrate_solvers.tables.table import StrategyTable
from rehydrate_solvers.tables.verdict import Verdict

QUICK_BOARDS = 20


def check_book(table: StrategyTable, stored: Values, budget: Budget, quick: bool) -> Verdict:
    """The cheap checks come first, and the first that fails ends the work."""
    root = bare(table.root())
    if not is_early(root):
        return Verdict(["It starts from a position that lies past any book."])
    openings, finished = Openings(root, budget), table.header.finished
    expected = openings.positions.keys() if finished else set(openings.last)
    if strays := len(stored.keys() - expected):
        return Verdict([f"{strays:,} of its boards do not belong in it."])
    if finished and (fault := _fault_in_backing_up(table, openings, stored, sign(root))):
        return Verdict([fault])

    verdict, last = Verdict(), [key for key in openings.last if key in stored]
    chosen = random.Random(0).sample(last, min(QUICK_BOARDS, len(last))) if quick else last
    if len(chosen) < len(last):
        verdict.unchecked.append(
            f"The searches behind {len(last) - len(chosen):,} of the book's {len(last):,} deepest "
            "boards were skipped. The value follows from those boards, but is not proved."
        )
    search = search_for(len(chosen) if finished or quick else len(openings.last))
    if not finished and quick:
        verdict.unchecked.append("The search that proves the value is long, and was skipped.")
    elif not finished:
        budget.report("Proving the value")
        verdict.values = both_values(table.game, search.value(root, budget))
    for done, key in enumerate(chosen):
        budget.report("Proving each board", done, len(chosen), budget.progress.detail)
        true = search.own_value(openings.positions[key], budget)
        if true != stored[key]:
            return Verdict([_wrong(openings, key, true, stored[key])])
    if not verdict.unchecked:
        verdict.exploitability = 0.0
        if finished:
            verdict.values = both_values(table.game, sign(root) * openings.backed_up(stored)[1])
    return verdict


def _fault_in_backing_up(
    table: StrategyTable, openings: Openings, stored: Values, root_sign: int
) -> str | None:
    if missing := len(openings.positions) - len(stored):
        return f"It is called finished, but lacks {missing:,} boards."
    implied, own = openings.backed_up(stored)
    for key in reversed(implied):
        if implied[key] != stored[key]:
            return _wrong(openings, key, implied[key], stored[key])
    if both_values(table.game, root_sign * own) != table.values:
        return f"Its boards give the value {root_sign * own}, but the table says {table.values}."
    return None


def _wrong(openings: Openings, key: int, true: int, stated: int) -> str:
    board = openings.positions[key].layout().removesuffix("..").strip() or "with no cards"
    return f"The board {board} is worth {true} to the player to move, but the book says {stated}."
