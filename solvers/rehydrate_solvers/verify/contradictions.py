"""What is wrong with a table on its face, before any game is walked or searched."""

from collections.abc import Iterator

import numpy as np

from rehydrate_games.errors import quoted
from rehydrate_solvers.support import spiel
from rehydrate_solvers.tables.table import StrategyTable


def contradictions(table: StrategyTable, tolerance: float) -> list[str]:
    return [*_in_rows(table), *_in_claims(table, tolerance), *_in_method(table)]


def _in_rows(table: StrategyTable) -> Iterator[str]:
    rows = table.rows
    is_share = np.all((rows.probability >= 0) & (rows.probability <= 1 + 1e-9))
    if not is_share or (
        len(rows) and np.abs(np.add.reduceat(rows.probability, rows.first[:-1]) - 1).max() > 1e-9
    ):
        yield "A row's probabilities are negative or do not sum to 1."
    if np.isinf(rows.value).any():
        yield "An action value is infinite."
    if table.reader is not None and len(rows):
        yield "It has rows, which a table with arrays of its own never has."


def _in_claims(table: StrategyTable, tolerance: float) -> Iterator[str]:
    """The stated exploitability is taken on trust here, and compared with the true one later."""
    header, gap = table.header, table.exploitability
    if table.status == "estimated" or gap is None:
        if (table.status, gap, table.target_met) != ("estimated", None, False):
            yield "An estimate can neither state an exploitability nor meet a target."
        return
    if gap < 0:
        yield f"It states an exploitability of {gap:.3g}, which is below 0."
    if table.status == "exact" and gap > tolerance:
        yield f"It is called exact, but states an exploitability of {gap:.3g}."
    is_for_any_game = table.method in ("backward-induction", "milp")
    if table.status == "exact" and not (spiel.has_a_value(table.game) or is_for_any_game):
        yield "It is called exact, but its game has no one value."
    is_met = gap <= header.settings.get("target", 0) + tolerance
    if table.target_met and not is_met and "lock" not in header.evidence:
        yield f"It claims to meet its target, but reaches only {gap:.3g}."


def _in_method(table: StrategyTable) -> Iterator[str]:
    header, reader = table.header, table.reader
    searched, name = table.is_searched, table.method.capitalize()
    applies = spiel.is_searchable if table.method == "minimax" else spiel.is_open
    if searched and not applies(table.game):
        yield f"{name} cannot have solved this game."
    if searched and header.keys == "information_state":
        yield f"{name} cannot have written rows by information state."
    if table.method == "mccfr" and table.status != "estimated":
        yield f"Sampling cannot have proved this table {table.status}."
    if header.after and not (reader.takes_after if reader else searched or table.method == "mccfr"):
        yield f"The method {quoted(table.method)} cannot have started in the middle of this game."
    is_locked = "lock" in header.evidence
    if is_locked and (searched or reader):
        yield f"The method {quoted(table.method)} cannot have kept a lock in this game."
    elif is_locked and np.shape(table.extras.get("locked", 0)) != (len(table.rows),):
        yield "It tells of a lock, but does not mark the rows that are locked."
