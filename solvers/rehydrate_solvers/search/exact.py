"""What every exact search offers, and the table rows that follow from it."""

import abc
import concurrent.futures
from collections.abc import Iterator

from rehydrate_solvers.budget import Budget, thread_count
from rehydrate_solvers.support.spiel import State, labels_of
from rehydrate_solvers.tables.rows import Row, row_without_values


class ExactSearch(abc.ABC):
    """Searches bare positions of one game. Each method may raise Stopped."""

    name: str
    positions: int  # searched so far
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


def best_move_row(search: ExactSearch, position: State, key: str, budget: Budget) -> Row:
    """A row that plays the best move, with no action values yet."""
    player, best = position.current_player(), search.best_action(position, budget)
    labels = labels_of(position, player)
    return row_without_values(player, key, labels, [float(action == best) for action in labels])


def values_after(
    search: ExactSearch, position: State, actions: list[int], budget: Budget
) -> Iterator[tuple[int, float]]:
    """Each action with player 0's value after it, as each is found."""
    threads = thread_count() if search.gains_from_threads else 1
    if threads == 1:
        for action in actions:
            budget.spend(0)
            yield action, search.value_after(position, action, budget)
        return
    search.value(position, budget)  # or every thread would search for it
    pool = concurrent.futures.ThreadPoolExecutor(threads)
    try:
        jobs = {pool.submit(search.value_after, position, a, budget): a for a in actions}
        for job in concurrent.futures.as_completed(jobs):
            yield jobs[job], job.result()
    except KeyboardInterrupt:
        budget.interrupted = True  # tells the other threads
        raise
    finally:
        pool.shutdown(cancel_futures=True)
