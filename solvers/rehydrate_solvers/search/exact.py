"""What every exact search offers, and the table rows that follow from it."""

import abc
import concurrent.futures
import math
from collections.abc import Callable, Generator, Iterator
from typing import Any

import pyspiel

from rehydrate_solvers.budget import Budget, thread_count
from rehydrate_solvers.support.spiel import State, both_values, labels_of
from rehydrate_solvers.tables.rows import Row, row_without_values
from rehydrate_solvers.tree_size import TooLarge

MOST_ENTRIES = 2_000_000  # that a search in Python remembers: about 500 MB
CHECK_EVERY, REPORT_EVERY = 20, 1000  # positions


class ExactSearch(abc.ABC):
    """Searches bare positions of one game. Each method may raise Stopped."""

    name: str
    method = "minimax"
    positions: int  # searched so far
    most_positions = math.inf  # for the first value of a search in Python; then it is TooLarge
    gains_from_threads = False  # if true, several threads may ask one instance at once
    releases_gil = False  # if true, it can think in the background without slowing Python
    values_are_slow = False  # if true, a table values every move at its root alone
    may_take_hours = False  # if false, it is so sure to finish that the best bot waits for it

    @abc.abstractmethod
    def value(self, position: State, budget: Budget) -> float:
        """Player 0's return under best play by all."""

    @abc.abstractmethod
    def best_action(self, position: State, budget: Budget) -> int:
        """A move that keeps the value: always the same one, whatever was searched before."""

    @abc.abstractmethod
    def value_after(self, position: State, action: int, budget: Budget) -> float:
        """The value of a child, which the value of its parent may help to find."""

    def values(self, game: pyspiel.Game, position: State, budget: Budget) -> list[float]:
        """Every player's."""
        return both_values(game, self.value(position, budget))

    def movers_value(
        self, game: pyspiel.Game, position: State, action: int, budget: Budget
    ) -> float:
        """What an action is worth to the player who takes it."""
        player: int = position.current_player()
        return both_values(game, self.value_after(position, action, budget))[player]


def without_recursion(
    search: ExactSearch,
    visit: Callable[..., Generator[tuple[Any, ...], Any, Any]],
    arguments: tuple[Any, ...],
    budget: Budget,
) -> Any:
    """What `visit` returns. It yields in place of calling itself, so no game is too deep."""
    visits, value = [visit(*arguments)], None
    while visits:
        try:
            visits.append(visit(*visits[-1].send(value)))
        except StopIteration as done:
            visits.pop()
            value = done.value
            continue
        value = None
        search.positions += 1
        if search.positions % CHECK_EVERY == 0:
            is_due = search.positions % REPORT_EVERY == 0
            budget.spend(CHECK_EVERY, f"{search.positions:,} positions" if is_due else None)
            if search.positions > search.most_positions:
                raise TooLarge(f"The search has passed {search.positions:,} positions.")
    search.most_positions = math.inf
    return value


def best_move_row(search: ExactSearch, position: State, key: str, budget: Budget) -> Row:
    """A row that plays the best move, with no action values yet."""
    player, best = position.current_player(), search.best_action(position, budget)
    labels = labels_of(position, player)
    return row_without_values(player, key, labels, [float(action == best) for action in labels])


def values_after(
    game: pyspiel.Game, search: ExactSearch, position: State, actions: list[int], budget: Budget
) -> Iterator[tuple[int, float]]:
    """Each action with its value to the mover, as each is found."""
    threads = thread_count() if search.gains_from_threads else 1
    if threads == 1:
        for action in actions:
            budget.spend(0)
            yield action, search.movers_value(game, position, action, budget)
        return
    search.value(position, budget)  # or every thread would search for it
    pool = concurrent.futures.ThreadPoolExecutor(threads)
    try:
        jobs = {pool.submit(search.movers_value, game, position, a, budget): a for a in actions}
        for job in concurrent.futures.as_completed(jobs):
            yield jobs[job], job.result()
    except KeyboardInterrupt:
        budget.interrupted = True  # tells the other threads
        raise
    finally:
        pool.shutdown(cancel_futures=True)
