"""From an exact search to a strategy table."""

import collections
import math
from collections.abc import Iterator

import pyspiel

from rehydrate_games.parts.seats import CHANCE, TERMINAL
from rehydrate_games.parts.spiel.state import bare
from rehydrate_solvers.budget import Budget, Stopped
from rehydrate_solvers.request import Request
from rehydrate_solvers.search.exact import ExactSearch, best_move_row, values_after
from rehydrate_solvers.support.spiel import KeyKind, State, both_values, key_of
from rehydrate_solvers.tables.header import Header
from rehydrate_solvers.tables.rows import Row, Rows
from rehydrate_solvers.tables.table import StrategyTable
from rehydrate_solvers.tree_size import estimate_histories

WHOLE_TREE_HISTORIES = 30_000
MOST_ROWS = 30_000


def position_key_kind(state: State) -> KeyKind:
    return "position" if hasattr(state, "position_key") else "history"


def own_value(game: pyspiel.Game, player: int, first_value: float) -> float:
    return both_values(game, first_value)[player]


def solve_exactly(
    request: Request,
    root: pyspiel.State,
    search: ExactSearch,
    budget: Budget,
    earlier: StrategyTable | None = None,
) -> StrategyTable:
    """Prove the value of `root`, then fill in rows until they are done or `effort` is spent.

    A small tree is stored whole. A larger one keeps the best line with every action's value,
    and the best reply to each first move. Raises Stopped if not even the value was proved.
    """
    game, position, kind = request.game, bare(root), position_key_kind(root)
    budget.report("Proving the value")
    value = earlier.value if earlier else search.value(position, budget)
    rows = {row.key: row for row in earlier.rows} if earlier else {}
    whole = estimate_histories(position) <= WHOLE_TREE_HISTORIES
    finished = True
    try:
        for done, (node, key) in enumerate(_nodes(position, kind, rows, whole)):
            if key not in rows:
                rows[key] = best_move_row(search, node, key, budget)
            stage = f"Value {value:+g}. Valuing {'later' if done else 'the first'} moves"
            fill_values(game, search, node, rows[key], budget, stage)
        if not whole and position.current_player() >= 0:
            _add_replies(search, position, kind, rows, budget)
    except Stopped:
        finished = False
    header = Header(
        method="minimax",
        keys=kind,
        values=both_values(game, value),
        status="exact",
        exploitability=0.0,
        target_met=True,
        finished=finished,
        seed=request.seed,
        after=root.history(),
        settings={"search": search.name},
    )
    return StrategyTable(game, header, Rows.of(rows.values()))


def _nodes(
    root: State, kind: KeyKind, rows: dict[str, Row], whole: bool
) -> Iterator[tuple[State, str]]:
    """Decisions, nearest first. The caller stores each one's row before asking for the next."""
    waiting, seen = collections.deque([root]), set[str]()
    while waiting and len(seen) < MOST_ROWS:
        node = waiting.popleft()
        player = node.current_player()
        if player == CHANCE:
            waiting.extend(node.child(action) for action, _ in node.chance_outcomes())
        elif player != TERMINAL and (key := key_of(node, player, kind)) not in seen:
            seen.add(key)
            yield node, key
            moves = zip(rows[key].actions, rows[key].probabilities, strict=True)
            waiting.extend(node.child(action) for action, played in moves if played or whole)


def fill_values(
    game: pyspiel.Game, search: ExactSearch, node: State, row: Row, budget: Budget, stage: str
) -> None:
    """Find the values that the row lacks, the played move's first. Stopped leaves those found."""
    missing = [index for index, value in enumerate(row.values) if math.isnan(value)]
    actions = [row.actions[i] for i in sorted(missing, key=lambda i: -row.probabilities[i])]
    budget.report(stage, 0, len(actions), budget.progress.detail)
    for done, (action, value) in enumerate(values_after(search, node, actions, budget), start=1):
        row.values[row.actions.index(action)] = own_value(game, row.player, value)
        budget.report(stage, done, len(actions), budget.progress.detail)


def _add_replies(
    search: ExactSearch, root: State, kind: KeyKind, rows: dict[str, Row], budget: Budget
) -> None:
    """These are the slowest searches that a bot could need, and now they are nearly free."""
    actions = root.legal_actions()
    for index, action in enumerate(actions):
        budget.report("Finding each best reply", index, len(actions), budget.progress.detail)
        node = root.child(action)
        player = node.current_player()
        if player >= 0 and (key := key_of(node, player, kind)) not in rows:
            rows[key] = best_move_row(search, node, key, budget)
