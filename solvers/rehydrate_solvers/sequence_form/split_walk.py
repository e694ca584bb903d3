"""One walk shared among copies of this process. It meets all in the order that one walker would."""

import contextlib
import itertools
import multiprocessing
import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from multiprocessing.connection import Connection
from typing import Any

import numpy as np
import pyspiel

from rehydrate_games.parts.seats import TERMINAL
from rehydrate_games.parts.spiel.state import bare
from rehydrate_solvers.sequence_form.walker import Met, Walker
from rehydrate_solvers.tables.rows import Array, regrouped

BRANCHES_EACH, DEEPEST_SPLIT = 24, 12

Path = tuple[int, ...]  # from the root, each child's place among its siblings
Part = tuple[Met, Array]  # with a row for each branch: its number, and `counts` after it


def can_split() -> bool:
    """Only Linux copies a process safely, game and all, and a user's script is not run again."""
    is_main = threading.current_thread() is threading.main_thread()
    return sys.platform == "linux" and is_main and not multiprocessing.current_process().daemon


def split_walk(
    game: pyspiel.Game, workers: int, doubts: bool, pause: Callable[[int], None]
) -> Met | None:
    """`pause` hears of the histories so far. None if the game has a fault, for one walk to name."""
    paths, context = _branches(game, workers * BRANCHES_EACH), multiprocessing.get_context("fork")
    taken, histories, parent = context.Value("q"), context.RawArray("q", workers), os.getpid()

    def next_branch() -> int:
        with taken.get_lock():
            taken.value += 1
            return int(taken.value) - 1

    def part_of(worker: int, after_pause: Callable[[], None]) -> Part:
        walker, marks = Walker(game, None, doubts), []
        while (number := next_branch()) < len(paths):
            node = walker.root(bare(game.new_initial_state()))
            for place in paths[number]:
                node = walker.children(node)[place]
            for _ in walker.walk(node):
                histories[worker] = walker.histories
                after_pause()
            marks.append((number, *walker.counts))
        return walker.met(), np.array(marks, np.int64).reshape(-1, 3)

    def help_out(worker: int, pipe: Connection) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        with contextlib.suppress(BaseException):  # the parent finds the pipe empty
            pipe.send(part_of(worker, lambda: None if os.getppid() == parent else os._exit(0)))
        os._exit(0)

    with contextlib.ExitStack() as helpers:
        pipes = [helpers.enter_context(_helper(context, help_out, n)) for n in range(1, workers)]
        parts = [part_of(0, lambda: pause(sum(histories)))]
        for pipe in pipes:
            while not pipe.poll(0.05):
                pause(sum(histories))
            try:
                parts.append(pipe.recv())
            except (EOFError, OSError):
                return None
    return _joined(parts, game.num_players())


@contextlib.contextmanager
def _helper(context: Any, work: Callable[..., None], number: int) -> Iterator[Connection]:
    ours, theirs = context.Pipe(duplex=False)

    def run() -> None:
        ours.close()  # or it could write for ever to a parent that is gone
        work(number, theirs)

    process = context.Process(target=run, daemon=True)
    with warnings.catch_warnings(action="ignore"), theirs:  # of threads, which it does not use
        process.start()
    try:
        yield ours
    finally:
        process.kill()
        process.join()
        ours.close()


def _branches(game: pyspiel.Game, enough: int) -> list[Path]:
    """In the order of a walk."""
    walker = Walker(game)
    level = [(Path(), walker.root(bare(game.new_initial_state())))]
    for _ in range(DEEPEST_SPLIT):
        if len(level) >= enough:
            break
        above, level = level, []
        for path, node in above:
            if node[0].current_player() == TERMINAL:
                level.append((path, node))
            else:
                level += [((*path, at), each) for at, each in enumerate(walker.children(node))][
                    ::-1
                ]
    return [path for path, _ in level]


def _joined(parts: list[Part], players: int) -> Met | None:
    """None if the parts disagree about a set."""
    met = _end_to_end([met for met, _ in parts])
    set_order, leaf_order = (
        np.argsort(
            np.concatenate([np.repeat(m[:, 0], np.diff(m[:, at], prepend=0)) for _, m in parts]),
            kind="stable",
        )
        for at in (1, 2)
    )
    # By set, its first meeting. Two players may have the same key.
    original = np.empty(len(met.keys), np.int64)
    for player in range(players):
        own, seen = set_order[met.player[set_order] == player].tolist(), dict[str, int]()
        original[own] = list(map(seen.setdefault, map(met.keys.__getitem__, own), own))
    sizes, kept = np.diff(met.first), set_order[original[set_order] == set_order]
    if np.any(sizes != sizes[original]):
        return None
    first, old_sequence = regrouped(met.first, kept)
    old_sequence, first = np.concatenate([np.arange(players), old_sequence]), first + players
    start = np.empty(len(original), np.int64)
    start[kept] = first[:-1]
    moved = np.append(np.zeros(players, int), np.repeat(start[original] - met.first[:-1], sizes))
    new = (np.arange(len(met.action)) + moved).astype(np.uint32)
    parent, action = new[met.parent], met.action[old_sequence]
    if np.any(parent != parent[original]) or np.any(action[new] != met.action):
        return None
    numbers: dict[str, int] = {}
    label = met.label[old_sequence]
    used, first_use = np.unique(label[players:], return_index=True)
    relabelled = np.zeros(len(met.labels) + 1, np.int32)
    for old in used[np.argsort(first_use)].tolist():
        relabelled[old] = numbers.setdefault(met.labels[old], len(numbers))
    label = np.append(label[:players], relabelled[label[players:]])
    sets = [met.keys[at] for at in kept.tolist()], met.player[kept], first, parent[kept]
    sequences, chance, payoffs = (np.take(column, leaf_order, axis=0) for column in met[-3:])
    return Met(*sets, action, label, list(numbers), new[sequences], chance, payoffs)


def _end_to_end(parts: list[Met]) -> Met:
    """As one, in which a set may come twice. Only the empty sequences are shared."""
    players, shifted = parts[0].first[0], [parts[0]]
    labels = len(parts[0].labels)
    for part in parts[1:]:
        shift = shifted[-1].first[-1] - players
        moved = np.arange(len(part.action), dtype=np.uint32)
        moved[players:] += np.uint32(shift)
        shifted.append(
            part._replace(
                first=part.first + shift,
                parent=moved[part.parent],
                action=part.action[players:],
                label=part.label[players:] + np.int32(labels),
                leaf_sequences=moved[part.leaf_sequences],
            )
        )
        labels += len(part.labels)
    columns: Any = {
        name: list(itertools.chain(*column))
        if name in ("keys", "labels")
        else np.concatenate(column)
        for name, column in zip(Met._fields, zip(*shifted, strict=True), strict=True)
    }
    first = np.concatenate([*(part.first[:-1] for part in shifted), shifted[-1].first[-1:]])
    return Met(**columns | {"first": first})
