"""Recomputing what a table claims, from its game and its stored probabilities."""

import math
import random
from collections.abc import Iterator
from typing import cast

import numpy as np

from rehydrate_games.errors import quoted
from rehydrate_games.parts.seats import CHANCE
from rehydrate_games.parts.spiel.state import bare
from rehydrate_solvers import tree_size
from rehydrate_solvers.budget import Budget, Stopped
from rehydrate_solvers.search.exact import ExactSearch, values_after
from rehydrate_solvers.specialists import exact_search
from rehydrate_solvers.support import spiel
from rehydrate_solvers.tables.rows import Row
from rehydrate_solvers.tables.table import StrategyTable
from rehydrate_solvers.tables.verdict import AGREE_WITHIN, Verdict, misstated
from rehydrate_solvers.verify.contradictions import contradictions

QUICK_POSITIONS, QUICK_HISTORIES = 3_000_000, 1_000_000
ROUNDING = 8  # steps between floats
NOT_ITS_ROWS = "Its rows are not the information sets of its game."
UNCHECKED_IN_ESTIMATES = (
    "The value is an estimate, and was not recomputed.",
    "The rows' moves and action values were not compared with the game.",
    "No exploitability is claimed.",
)


def verify_table(table: StrategyTable, budget: Budget, quick: bool = False) -> Verdict:
    """`quick` skips proofs of more than a few seconds, and lists them as unchecked."""
    verdict = Verdict(contradictions(table, _tolerance(table)))
    if not verdict.ok:
        return verdict
    if table.reader is not None:
        verdict = table.reader.verify(budget, quick)
    elif table.status == "estimated":
        verdict.unchecked += UNCHECKED_IN_ESTIMATES
    elif table.is_searched:
        try:
            _verify_by_search(
                table, budget.limited_to(QUICK_POSITIONS) if quick else budget, verdict
            )
        except Stopped:
            what = "some rows" if verdict.values else "the value and the rows"
            verdict.unchecked.append(f"The search that proves {what} is long, and was skipped.")
    else:
        _verify_by_best_response(table, budget, verdict, quick)
    within = _tolerance(table)
    for player, true in enumerate(verdict.values or []):
        verdict.faults += misstated(f"Player {player}'s value", table.values[player], true, within)
    if (gap := verdict.exploitability) is not None:
        verdict.faults += misstated("The exploitability", table.exploitability, gap, within)
    return verdict


def _tolerance(table: StrategyTable) -> float:
    """With the rounding of returns that are far from zero."""
    game = table.game
    return AGREE_WITHIN * spiel.half_range(game) + ROUNDING * math.ulp(spiel.largest_return(game))


def _verify_by_best_response(
    table: StrategyTable, budget: Budget, verdict: Verdict, quick: bool
) -> None:
    from rehydrate_solvers.sequence_form import best_response
    from rehydrate_solvers.sequence_form.build import walk

    histories = tree_size.estimate_histories(table.game.new_initial_state())
    if histories > 4 * tree_size.MOST_TO_WALK:  # a walk may go to twice it, and the guess may err
        verdict.faults.append(f"No best response can have proved this table {table.status}.")
        return
    if not _has_an_opening_row(table):
        verdict.faults.append(NOT_ITS_ROWS)
        return
    if quick and histories > QUICK_HISTORIES:
        verdict.unchecked.append(
            "The value, the action values and the exploitability need a long walk: skipped."
        )
        return
    form = walk(table.game, budget, histories)
    strategy, rows = form.uniform(), table.rows
    true = form.rows(strategy, strategy).arrays()
    layout = [name for name in true if name not in ("probability", "value")]
    if not all(np.array_equal(true[name], rows.arrays()[name]) for name in layout):
        verdict.faults.append(NOT_ITS_ROWS)
        return
    strategy[form.row_sequences()] = rows.probability
    verdict.values, gap = best_response.certify(form, strategy)
    verdict.exploitability = gap
    values = best_response.action_values(form, strategy)[form.row_sequences()]
    wrong = ~np.isclose(values, rows.value, rtol=0, atol=_tolerance(table), equal_nan=True)
    if wrong.any():
        key = rows.keys[int(np.searchsorted(rows.first, wrong.argmax(), "right")) - 1]
        verdict.faults.append(f"{wrong.sum()} action values are wrong, first at {quoted(key)}.")
    reached = best_response.reached(form, strategy)[form.key_order]
    if not np.array_equal(table.extras.get("reached", reached), reached):
        verdict.faults.append(
            "The rows that it marks as reached are not those that its play reaches."
        )
    if "lock" in table.header.evidence:
        free = np.ones(form.sets, bool)
        free[form.key_order] = table.extras["locked"] == 0
        _verify_lock(table, best_response.certify(form, strategy, free).exploitability, verdict)


def _has_an_opening_row(table: StrategyTable) -> bool:
    """A glance that spares the walk."""
    state = spiel.past_chance(table.root(), random.Random(0))
    return table.header.keys == spiel.knowledge_key_kind(table.game) and all(
        table.stored_row(state, player) for player in spiel.movers(state)
    )


def _verify_lock(table: StrategyTable, gap: float, verdict: Verdict) -> None:
    """`gap` is the true exploitability among the rows that are not locked."""
    lock, within = table.header.evidence["lock"], _tolerance(table)
    owners = table.rows.player[table.extras["locked"] != 0]
    for what, name, true in (
        ("The exploitability under the lock", "exploitability", gap),
        ("The number of locked rows", "sets", len(owners)),
        ("The locked player", "players", np.unique(owners).tolist()),
    ):
        verdict.faults += misstated(what, lock.get(name), true, within)
    if table.target_met and gap > table.header.settings.get("target", 0) + within:
        verdict.faults.append(f"It claims to meet its target, but reaches only {gap:.3g}.")
    verdict.unchecked.append("The cost of the lock comes from a second solve, not repeated.")


def _verify_by_search(table: StrategyTable, budget: Budget, verdict: Verdict) -> None:
    game, search, root = table.game, exact_search(table.game), bare(table.root())
    budget.report("Proving the value")
    verdict.values = search.values(game, root, budget)
    checked = 0
    for checked, (position, row) in enumerate(_stored_positions(table), start=1):
        budget.report("Checking each row", checked - 1, len(table.rows))
        verdict.faults += _row_faults(table, search, position, row, budget)
    if checked < len(table.rows):
        verdict.faults.append(f"{len(table.rows) - checked} rows belong to no position in play.")
    verdict.exploitability = None if verdict.faults else 0.0


def _stored_positions(table: StrategyTable) -> Iterator[tuple[spiel.State, Row]]:
    """Each stored row lies just beyond another one, or beyond chance."""
    waiting, seen = [bare(table.root())], set[str]()
    kind = cast(spiel.KeyKind, table.header.keys)
    while waiting:
        position = waiting.pop()
        player = position.current_player()
        if player >= 0:
            key = spiel.key_of(position, player, kind)
            row = None if key in seen else table.rows.find(player, key)
            if row is None:
                continue
            seen.add(key)
            yield position, row
        elif player == CHANCE and kind == "position":
            if position.position_key() in seen:
                continue
            seen.add(position.position_key())
        waiting += [position.child(action) for action in position.legal_actions()]


def _row_faults(
    table: StrategyTable, search: ExactSearch, position: spiel.State, row: Row, budget: Budget
) -> Iterator[str]:
    if list(zip(row.actions, row.labels, strict=True)) != list(
        spiel.labels_of(position, row.player).items()
    ):
        yield f"The row {quoted(row.key)} does not list the legal moves."
        return
    best = search.values(table.game, position, budget)[row.player]
    entries = {entry[0]: entry for entry in zip(*row[2:], strict=True)}
    claimed = [a for a, _, played, value in entries.values() if played or not math.isnan(value)]
    for action, true in values_after(table.game, search, position, claimed, budget):
        _, label, probability, stated = entries[action]
        if abs(stated - true) > _tolerance(table):
            yield f"At {quoted(row.key)}, {label} is worth {true:g}, but the table says {stated:g}."
        if probability > 0 and true < best - _tolerance(table):
            yield f"At {quoted(row.key)} it plays {label}, worth {true:g} where {best:g} is there."
