"""Drawing and solving the deals of a census again."""

import contextlib
import functools
import math
import time
from collections.abc import Generator, Iterable, Iterator, Sequence
from typing import Any

from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_games.parts.spiel.state import bare
from rehydrate_games.registry import load_game
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.census import Count, checked_game, counter, deal_seed
from rehydrate_solvers.deals import with_deal_completed
from rehydrate_solvers.specialists import exact_search
from rehydrate_solvers.support import parallel, spiel
from rehydrate_solvers.tables.header import fingerprint
from rehydrate_solvers.tables.verdict import AGREE_WITHIN, Verdict

QUICK_SECONDS = 2.0  # after which no further deal is begun


def verify_census(
    about: dict[str, Any], rows: list[Count], modules: Sequence[str], budget: Budget, quick: bool
) -> Verdict:
    game, seed, verdict = checked_game(load_game(about["game"])), about["seed"], Verdict()
    if about["fingerprint"] != fingerprint(game):
        raise RehydrateError(f"This census belongs to other rules than this version's {game}.")
    stated = {row.number: row for row in rows}
    if len(stated) < len(rows) or not all(0 <= number < about["deals"] for number in stated):
        return Verdict(["Its deals are not numbered from 0, each once."])
    if len(rows) < about["deals"]:
        verdict.faults.append(f"It has only {len(rows):,} of its {about['deals']:,} deals.")
    for row in rows:
        drawn = deal_seed(seed, row.number)
        if (row.seed, row.deal) != (drawn, with_deal_completed(game, drawn).settings.deal):
            verdict.faults.append(f"Deal {row.number} is not the one that its seed draws.")
    solved, task = 0, parallel.Task(functools.partial(counter, game, seed), modules)
    coming = _the_first(task, stated) if quick else parallel.as_finished(None, task, stated, budget)
    with contextlib.closing(coming):
        for solved, true in enumerate(coming, start=1):
            budget.report("Solving each deal again", solved, len(rows))
            verdict.faults += _faults(game, stated[true.number], true)
    if solved < len(rows):
        verdict.unchecked.append(f"Only {solved:,} of its {len(rows):,} deals were solved again.")
    return verdict


def _the_first(task: parallel.Task[Count], numbers: Iterable[int]) -> Generator[Count, None, None]:
    began = time.monotonic()
    for number in numbers:
        yield task(number)
        if time.monotonic() - began > QUICK_SECONDS:
            return


def _faults(game: CardGame, stated: Count, true: Count) -> Iterator[str]:
    def figures(row: Count) -> list[float]:
        return [row.value, *row.values, row.exploitability or 0.0]

    agree = len(stated.values) == len(true.values) and all(
        math.isclose(*pair, abs_tol=AGREE_WITHIN)
        for pair in zip(figures(stated), figures(true), strict=True)
    )
    if not agree or stated.status != true.status:
        yield f"Deal {true.number} is {_claim(true)}, but the census says {_claim(stated)}."
    elif stated.best_move not in (None, true.best_move) and not _is_best(game, stated, true):
        yield f"In deal {true.number}, {stated.best_move} is not a best move."


def _claim(row: Count) -> str:
    return f"worth {row.value} of {row.values}, {row.status} to {row.exploitability}"


def _is_best(game: CardGame, stated: Count, true: Count) -> bool:
    """Several moves may keep the value."""
    if true.best_move is None:
        return False
    dealt = game.with_parameters(deal=true.deal)
    root = bare(dealt.new_initial_state())
    return any(
        math.isclose(exact_search(dealt).value_after(root, action, Budget()), true.value)
        for action, label in spiel.labels_of(root, root.current_player()).items()
        if label == stated.best_move
    )
