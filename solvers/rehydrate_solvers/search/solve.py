"""From an exact search to a strategy table."""

import collections
import math
from collections.abc import Iterator

import pyspiel

from rehydrate_games.parts.seats import CHANCE, TERMINAL
from rehydrate_games.parts.spiel.state import bare
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.driver import Driver, Result, Step, Steps
from rehydrate_solvers.search.exact import ExactSearch, best_move_row, values_after
from rehydrate_solvers.support.spiel import KeyKind, State, key_of
from rehydrate_solvers.tables.rows import Row, Rows
from rehydrate_solvers.tree_size import exceeds

WHOLE_TREE_HISTORIES = 30_000
MOST_ROWS = 30_000


def position_key_kind(state: State) -> KeyKind:
    return "position" if hasattr(state, "position_key") else "history"


def solve_exactly(driver: Driver, search: ExactSearch) -> Steps:
    """Prove the value of the root, and then fill in rows.

    A small tree is stored whole. A larger one keeps the best line with every action's value, and
    the best reply to each first move. Where values are slow, only the first moves all get theirs.
    """
    game, budget, earlier = driver.request.game, driver.budget, driver.earlier
    root, kind = bare(driver.root), position_key_kind(driver.root)
    yield Step("Proving the value", timed=False)
    values = earlier.values if earlier else search.values(game, root, budget)
    value = values[0]
    rows = {row.key: row for row in earlier.rows} if earlier else {}
    whole = not exceeds(root, WHOLE_TREE_HISTORIES)

    def so_far() -> Result:
        return Result(
            search.method,
            kind,
            values,
            exploitability=0.0,
            by_exact_method=True,
            rows=Rows.of(rows.values()),
            settings={"search": search.name},
        )

    def tell() -> None:
        if not whole and driver.on_proved is not None:
            driver.on_proved(so_far().table(driver.request, False, driver.root.history()))

    tell()
    node = root
    while (player := node.current_player()) >= 0:
        stage, key = f"Value {value:+g}. Finding the best line", key_of(node, player, kind)
        yield Step(stage, detail=budget.progress.detail, so_far=so_far, timed=node is not root)
        if key not in rows:
            rows[key] = best_move_row(search, node, key, budget)
        row = rows[key]
        best = row.probabilities.index(max(row.probabilities))
        if math.isnan(row.values[best]):
            row.values[best] = search.movers_value(game, node, row.actions[best], budget)
        node = node.child(row.actions[best])
    if node is not root:
        tell()
    if driver.request.line_only:
        return so_far()
    for done, (node, key) in enumerate(_nodes(root, kind, rows, whole)):
        if done and search.values_are_slow and not whole:
            break
        stage = f"Value {value:+g}. Valuing {'later' if done else 'the first'} moves"
        yield Step(stage, detail=budget.progress.detail, so_far=so_far, timed=done > 0)
        if key not in rows:
            rows[key] = best_move_row(search, node, key, budget)
        fill_values(game, search, node, rows[key], budget, stage)
    # These are the slowest searches that a bot could need, and now they are nearly free.
    replies = [] if whole or root.current_player() < 0 else root.legal_actions()
    for done, node in enumerate(map(root.child, replies)):
        yield Step("Finding each best reply", done, len(replies), so_far=so_far)
        player = node.current_player()
        if player >= 0 and (key := key_of(node, player, kind)) not in rows:
            rows[key] = best_move_row(search, node, key, budget)
    return so_far()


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
    found = values_after(game, search, node, actions, budget)
    for done, (action, value) in enumerate(found, start=1):
        row.values[row.actions.index(action)] = value
        budget.report(stage, done, len(actions), budget.progress.detail)
