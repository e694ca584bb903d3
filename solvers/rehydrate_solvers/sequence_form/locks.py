"""Locks: parts of a strategy that the user fixes, so that the solver finds the rest."""

import dataclasses
import math
import numbers
import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pyspiel

from rehydrate_games.errors import RehydrateError, quoted, unknown
from rehydrate_games.parts.spiel.state import bare
from rehydrate_games.parts.text.files import parse_json, read_text
from rehydrate_games.parts.text.typed_moves import find_move
from rehydrate_solvers.sequence_form.form import SequenceForm
from rehydrate_solvers.support.native import is_native
from rehydrate_solvers.support.plugins import late
from rehydrate_solvers.support.spiel import State, labels_of
from rehydrate_solvers.tables.rows import Array
from rehydrate_solvers.tables.table import load_table

# One move, or moves with their probabilities. A move is an action or a label.
Play = int | str | Mapping[int | str, float]
LARGEST_FILE = 100_000_000


@dataclasses.dataclass(frozen=True)
class Lock:
    """Fix how `player` plays. The first of these that speaks at an information set decides.

    at: plays by information-state string, in which `*` stands for any text.
    habit: a habit that the game names, such as "never lies" in Liar!, or "uniform".
    policy: a bot or its name, a table or other OpenSpiel policy, or a function from a state to a
        play or None.
    """

    player: int
    at: Mapping[str, Play] = dataclasses.field(default_factory=dict)
    habit: str | None = None
    policy: Any = None


def read_locks(given: Any) -> list[Lock]:
    """From a Lock, a dict of its fields, a list of those, or the path of the same in JSON."""
    folder = Path()
    if isinstance(given, str | os.PathLike):
        folder, path = Path(given).parent, Path(given)
        given = parse_json(read_text(path, LARGEST_FILE), f"{path} is not a lock")
        _check_plays(given)
    items = given if isinstance(given, list | tuple) and given else [given]
    return [_read_lock(item, folder) for item in items]


def _check_plays(given: Any) -> None:
    """JSON's null would lock nothing, and its true and false would pass for actions 1 and 0."""
    for item in given if isinstance(given, list) else [given]:
        at = item.get("at") if isinstance(item, dict) else None
        for key, play in at.items() if isinstance(at, dict) else ():
            if play is None or isinstance(play, bool):
                raise RehydrateError(f"The lock at {quoted(key)} names no move. Give its label.")


def _read_lock(item: Any, folder: Path) -> Lock:
    if isinstance(item, Lock):
        return _with_file_found(item, folder)
    if not (isinstance(item, Mapping) and "player" in item):
        raise RehydrateError('A lock names its player, as in {"player": 1, "habit": "uniform"}.')
    names = [field.name for field in dataclasses.fields(Lock)]
    for name in item:
        if name not in names:
            raise unknown("field of a lock:", str(name), names)
    return _with_file_found(Lock(**item), folder)


def _with_file_found(lock: Lock, folder: Path) -> Lock:
    """A name is of a table, of a factory's file, or of a bot that needs no file."""
    if not isinstance(lock.policy, str | os.PathLike):
        return lock
    name = os.fspath(lock.policy)
    if name.rpartition(":")[0].endswith(".py"):
        return dataclasses.replace(lock, policy=os.path.join(folder, os.path.expanduser(name)))
    if name.lower().endswith(".safetensors") or os.path.isfile(folder / name):
        return dataclasses.replace(lock, policy=load_table(folder / name))
    return dataclasses.replace(lock, policy=name)


class LockedSets:
    """Gathers the locked probabilities during the walk."""

    def __init__(self, game: pyspiel.Game, locks: list[Lock]) -> None:
        self.needs_full_states = any(lock.policy is not None for lock in locks)
        self.players = sorted({_checked_player(game, lock) for lock in locks})
        self._unused = {(lock.player, key) for lock in locks for key in _checked_at(lock)}
        self._sources = [(lock.player, s) for lock in locks for s in self._sources_of(game, lock)]
        self._locked: dict[tuple[int, str], list[float]] = {}

    def visit(self, state: State, player: int, key: str) -> None:
        plays = [source(state, key) for owner, source in self._sources if owner == player]
        play = next((play for play in plays if play is not None), None)
        if play is not None:
            try:
                self._locked[player, key] = _probabilities(play, labels_of(state, player))
            except RehydrateError as error:
                raise RehydrateError(f"The lock at {quoted(key)}: {error}") from None

    def apply(self, form: SequenceForm) -> tuple[Array, Array]:
        """Which sets are free, and a strategy that holds the locks."""
        if self._unused or not self._locked:
            fault = f"at {quoted(min(self._unused)[1])} " if self._unused else ""
            raise RehydrateError(
                f"The lock {fault}fits none of its player's information sets. "
                "`rehydrate export TABLE --out rows.csv` lists them."
            )
        free, strategy = np.ones(form.sets, bool), form.uniform()
        for infoset, player in enumerate(form.set_player.tolist()):
            probabilities = self._locked.get((player, form.keys[infoset]))
            if probabilities is not None:
                free[infoset] = False
                strategy[form.tree.first[infoset] : form.tree.first[infoset + 1]] = probabilities
        return free, strategy

    def _sources_of(self, game: pyspiel.Game, lock: Lock) -> list[Callable[[State, str], Any]]:
        patterns = {text: _pattern(text) for text in lock.at if "*" in text}

        def by_key(state: State, key: str) -> Play | None:
            fitting = [key] * (key in lock.at) + [
                t for t, p in patterns.items() if p.fullmatch(key)
            ]
            self._unused.difference_update((lock.player, text) for text in fitting)
            return lock.at[fitting[0]] if fitting else None

        sources: list[Callable[[State, str], Any]] = [by_key]
        if lock.habit is not None:
            habit = _habit(game, lock)
            sources.append(lambda state, key: habit(bare(state)))
        if isinstance(lock.policy, str) or is_native(lock.policy) or _only_moves(lock.policy):
            play = late("arena.locking:play_of")(game, lock.player, lock.policy)
            sources.append(lambda state, key: play(state))
        elif hasattr(lock.policy, "action_probabilities"):
            sources.append(lambda state, key: lock.policy.action_probabilities(state, lock.player))
        elif callable(lock.policy):
            sources.append(lambda state, key: lock.policy(state.clone()))
        elif lock.policy is not None:
            raise RehydrateError(
                "A lock's policy must be a bot, its name, a table, a policy or a function."
            )
        return sources


def _only_moves(policy: object) -> bool:
    is_a_policy = hasattr(policy, "action_probabilities") or callable(policy)
    return hasattr(policy, "step") and not is_a_policy


def _pattern(text: str) -> re.Pattern[str]:
    # Atomic groups take the earliest fit of each middle part, so no pattern can backtrack for long.
    head, *middle, tail = map(re.escape, text.split("*"))
    return re.compile(head + "".join(f"(?>.*?{part})" for part in middle) + f".*{tail}", re.DOTALL)


def _checked_player(game: pyspiel.Game, lock: Lock) -> int:
    player, last = lock.player, game.num_players() - 1
    if not (isinstance(player, numbers.Integral) and 0 <= int(player) <= last):
        raise RehydrateError(
            f"A lock's player is a whole number from 0 to {last}, not {quoted(player)}."
        )
    return int(player)


def _checked_at(lock: Lock) -> Mapping[str, Play]:
    if not (isinstance(lock.at, Mapping) and all(isinstance(key, str) for key in lock.at)):
        raise RehydrateError('A lock\'s "at" maps information states to plays: {"0b": "Pass"}.')
    return lock.at


def _habit(game: pyspiel.Game, lock: Lock) -> Callable[[State], Play | None]:
    def uniform(state: State) -> Play:
        actions = labels_of(state, lock.player)
        return dict.fromkeys(actions, 1 / len(actions))

    habits = {"uniform": uniform} | getattr(bare(game.new_initial_state()), "habits", {})
    name = " ".join(str(lock.habit).lower().split())
    if name not in habits:
        raise unknown("habit", name, habits)
    return habits[name]


def _probabilities(play: Any, labels: dict[int, str]) -> list[float]:
    mix = dict.fromkeys(labels, 0.0)
    for move, share in play.items() if isinstance(play, Mapping) else [(play, 1.0)]:
        if not (isinstance(share, numbers.Real) and share <= 1 and not share < 0):
            raise RehydrateError(f"{quoted(share)} is not a probability from 0 to 1.")
        action = find_move(move, labels, by_number=False) if isinstance(move, str) else move
        if not isinstance(action, numbers.Integral) or (int(action) not in labels and share):
            raise RehydrateError(f"{quoted(move)} is not legal there. Use one of {list(labels)}.")
        if share:
            mix[int(action)] += float(share)
    total = math.fsum(mix.values())
    if abs(total - 1) > 1e-3:
        raise RehydrateError(f"its probabilities sum to {total:g}. Make them sum to 1.")
    return [share / total for share in mix.values()]
