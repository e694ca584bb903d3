"""From what a designer wants varied to the settings of a sweep, each one checked."""

import itertools
import math
import shlex
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import pyspiel

from rehydrate_games.errors import RehydrateError, quoted
from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_games.registry import with_parameters
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.support import spiel
from rehydrate_solvers.tables.header import fingerprint

MOST_SETTINGS = 64


class Setting(NamedTuple):
    changes: dict[str, Any]
    game: pyspiel.Game

    @property
    def label(self) -> str:
        return _label(self.changes)


def read_vary(options: Iterable[str]) -> list[tuple[str, list[str]]]:
    """Each option is NAME=A,B,C.

    >>> read_vary(["players=2, 3", "deal='AS, 2S',KH QH"])
    [('players', ['2', '3']), ('deal', ['AS, 2S', 'KH QH'])]
    """
    varied = []
    for option in options:
        name, equals, text = option.partition("=")
        if not equals:
            raise RehydrateError(f"--vary {quoted(option)} has no values. Write NAME=A,B,C.")
        values = shlex.shlex(text, posix=True)
        values.whitespace, values.whitespace_split = ",", True
        values.commenters = values.escape = ""
        try:
            varied.append((name, [value.strip() for value in values]))
        except ValueError:
            raise RehydrateError(f"--vary {quoted(option)} lacks a closing quote.") from None
    return varied


def settings_of(
    game: pyspiel.Game, varied: Iterable[tuple[str, Iterable[object]]], budget: Budget
) -> list[Setting]:
    """Every combination, with the last parameter changing fastest."""
    choices: dict[str, list[object]] = {}
    for typed, values in varied:
        if (name := typed.strip().lower()) in choices:
            raise RehydrateError(f"{quoted(name)} is varied twice. Give its values in one list.")
        if isinstance(values, str) or not isinstance(values, Iterable):
            raise RehydrateError(f"The values of {quoted(name)} must be a list, such as [2, 3].")
        choices[name] = list(itertools.islice(values, MOST_SETTINGS + 1))
        if not choices[name]:
            raise RehydrateError(f"{quoted(name)} has no values. Give one or more.")
    if not choices:
        raise RehydrateError("Name a parameter to vary, and its values.")
    if (count := math.prod(map(len, choices.values()))) > MOST_SETTINGS:
        raise RehydrateError(
            f"That makes over {MOST_SETTINGS} settings. Vary fewer values at once."
        )
    settings: dict[str, Setting] = {}
    for values in itertools.product(*choices.values()):
        budget.report("Checking the settings", len(settings), count)
        setting = _checked(game, dict(zip(choices, values, strict=True)))
        if settings.setdefault(fingerprint(setting.game), setting) is not setting:
            raise RehydrateError(f"The setting {quoted(setting.label)} comes twice. Keep one.")
    return list(settings.values())


def _checked(base: pyspiel.Game, changes: dict[str, Any]) -> Setting:
    try:
        game = with_parameters(base, changes)
        spiel.check_supported(game)
    except RehydrateError as error:
        raise RehydrateError(f"With {quoted(_label(changes))}: {error}") from None
    given = game.settings.parameters if isinstance(game, CardGame) else game.get_parameters()
    tidy = {key.lower(): value for key, value in given.items() if not isinstance(value, dict)}
    return Setting({name: tidy.get(name, str(value)) for name, value in changes.items()}, game)


def _label(changes: Mapping[str, object]) -> str:
    return ", ".join(f"{name}={value}" for name, value in changes.items())
