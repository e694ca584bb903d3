"""A first notebook about any game. Its cells are those of notebook.jinja that fit the game."""

import json
import math
import os
import re
import sysconfig
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import jinja2
import pyspiel

from rehydrate.starter.fitting import Fit, fit, random_turns
from rehydrate_games.efg.game import EfgGame
from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_games.parts.words import listed
from rehydrate_games.registry import load_game, short_name
from rehydrate_solvers import tree_size
from rehydrate_solvers.budget import Budget
from rehydrate_solvers.deals import with_deal_drawn
from rehydrate_solvers.support import spiel
from rehydrate_solvers.support.atomic_write import check_writable, replacing
from rehydrate_solvers.support.plugins import Parcel

MOST_FOR_OPEN_SPIEL = 20_000  # histories, for its best response in Python
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def write_notebook(
    name: str, out: Path | None, modules: Sequence[str], budget: Budget
) -> tuple[Path, str]:
    """Returns the new file, and a sentence on what it does."""
    game = load_game(name)
    if game.get_type().dynamics == pyspiel.GameType.Dynamics.MEAN_FIELD:
        spiel.check_supported(game)
    file = Path(name.strip()).expanduser() if isinstance(game, EfgGame) else None
    path = out or Path(f"{file.stem if file else _plain_name(game)}.ipynb")
    if path.suffix.lower() != ".ipynb":
        raise RehydrateError(f"Jupyter would not open {path}. Give a name that ends in .ipynb.")
    _check_unused(path)
    check_writable(path)
    try:
        fitted = fit(game, budget)
    except pyspiel.SpielError as error:
        reason = " ".join(str(error).split())[:200]
        raise RehydrateError(f"OpenSpiel cannot play {short_name(game)}: {reason}") from None
    words = _words(game, fitted) | {
        "game": _literal(short_name(game) if file is None else _from(path.parent, file)),
        "imports": _imports(modules, path.parent),
    }
    cells = list(_cells(_facts(game, fitted) | words))
    notebook = {"cells": cells, "metadata": METADATA, "nbformat": 4, "nbformat_minor": 5}
    with replacing(path) as temporary:
        temporary.write_text(json.dumps(notebook, indent=1) + "\n", encoding="utf-8")
        _check_unused(path)
    return path, _summary(fitted)


def _plain_name(game: pyspiel.Game) -> str:
    return re.sub(r"\W", "_", short_name(game).partition("(")[0])


def _check_unused(path: Path) -> None:
    if os.path.lexists(path):
        raise RehydrateError(f"{path} exists already. Name another file with --out.")


def _cells(values: dict[str, Any]) -> Iterator[dict[str, Any]]:
    # Nothing is escaped for HTML here: users' words come as Python literals or as Markdown.
    text = Path(__file__).with_name("notebook.jinja").read_text(encoding="utf-8")
    template = jinja2.Template(text, trim_blocks=True, undefined=jinja2.StrictUndefined)
    cells = re.findall(r"(?ms)^# %% (\w+)\n(.*?)(?=^# %%|\Z)", template.render(values))
    for number, (kind, source) in enumerate(cells, start=1):
        cell = {"id": f"cell-{number}", "cell_type": kind, "metadata": {}}
        cell["source"] = source.strip().splitlines(keepends=True)
        yield cell | ({"execution_count": None, "outputs": []} if kind == "code" else {})


def _facts(game: pyspiel.Game, fitted: Fit) -> dict[str, bool]:
    solving, kind = fitted.solving, game.get_type()
    facts = {
        "cards": isinstance(game, CardGame),
        "efg": isinstance(game, EfgGame),
        "at_once": kind.dynamics == pyspiel.GameType.Dynamics.SIMULTANEOUS,
        "shortened": fitted.played is not game,
        "arena": fitted.sparring is not None,
        "table": solving is not None,
        "whole": solving is not None and solving.small_form is None,
        "small": solving is not None and solving.small_form is not None,
    }
    facts |= dict.fromkeys(("shipped", "one_deal", "known_deal", "hidden", "open_spiel"), False)
    facts |= {"first": facts["arena"], "random_only": not (facts["table"] or facts["arena"])}
    if solving is not None:
        solved, asked = solving.table.game, load_game(solving.small_form or game)
        facts["shipped"] = solving.is_shipped
        facts["one_deal"] = with_deal_drawn(asked, 0) is not asked
        facts["known_deal"] = isinstance(solved, CardGame) and solved.has_secret_deal
        facts["first"] = bool(random_turns(solved)[1])
        facts["hidden"] = facts["first"] and not spiel.hides_nothing(solved)
        facts["open_spiel"] = (
            facts["hidden"]
            and not facts["at_once"]
            and solving.table.specialist is None
            and not tree_size.exceeds(solved.new_initial_state(), MOST_FOR_OPEN_SPIEL)
        )
    facts |= {"trained": fitted.training is not None, "ships": False}
    if fitted.training is not None:
        facts |= {"ships": fitted.training.iterations is None, "random_only": False}
    if _chooser(fitted) != "table":
        played = fitted.training.table.game if fitted.training else fitted.played
        facts["first"] = (facts["trained"] or facts["arena"]) and bool(random_turns(played)[1])
        facts["hidden"] = facts["first"] and not spiel.hides_nothing(played)
    return facts


def _chooser(fitted: Fit) -> str:
    """The notebook's table that shows a first choice, or "" for a bot in the real game."""
    if fitted.training is not None:
        return "trained"
    solving = fitted.solving
    return "table" if solving and not (solving.small_form and fitted.sparring) else ""


def _words(game: pyspiel.Game, fitted: Fit) -> dict[str, str]:
    about, solving = game.about if isinstance(game, CardGame) else None, fitted.solving
    words = {
        "title": _as_prose(about.title if about else game.get_type().long_name or "this game"),
        "random_games": str(fitted.random_games),
        "digits": str(max(2, 4 - math.floor(math.log10(spiel.half_range(game))))),
        "played": _literal(short_name(fitted.played)),
        "simulations": str(fitted.sparring.simulations if fitted.sparring else 16),
    }
    if about is not None:
        words |= {"summary": _as_prose(about.summary), "designer": _as_prose(about.designer)}
        words["name"] = re.sub(r"[`\s]", "_", about.name)
    if fitted.sparring is not None:
        words |= {"games": str(fitted.sparring.games), "levels": json.dumps(fitted.sparring.levels)}
    if solving is not None:
        words["solved"] = "SMALL" if solving.small_form else "GAME"
        words["small_form"] = _literal(solving.small_form or "")
        words["limit"] = f", iterations={solving.iterations}" if solving.iterations else ""
    if fitted.training is not None:
        words |= {"batches": str(fitted.training.iterations), "matches": str(fitted.training.games)}
    words["chooser"] = _chooser(fitted)
    return words


def _summary(fitted: Fit) -> str:
    parts = ["plays at random", *(["rates the bots"] if fitted.sparring else [])]
    if (solving := fitted.solving) is not None:
        verb = "opens the shipped table of" if solving.is_shipped else "computes a table for"
        parts.insert(0, f"{verb} {solving.small_form or 'the game'}")
    if fitted.training is not None:
        parts.insert(
            0, "trains a network" if fitted.training.iterations else "studies the shipped network"
        )
    return f"It {listed(parts)}."


def _imports(modules: Sequence[str], folder: Path) -> str:
    """Lines that register the user's own games, from the folder in which the notebook runs."""
    lines = []
    for name, path, _ in map(Parcel.of, dict.fromkeys(modules)):
        if path is not None and not path.is_relative_to(sysconfig.get_path("purelib")):
            home = path.parents[name.count(".") + (path.stem == "__init__")]
            lines.append(f"sys.path.append({_literal(_from(folder, home))})")
        lines.append(f"importlib.import_module({_literal(name)})")
    return "\n".join(["import importlib", "import sys", "", *lines, "", ""]) if lines else ""


def _from(folder: Path, path: Path) -> str:
    """Relative, so that the two can move together."""
    try:
        return Path(os.path.relpath(path.parent.resolve() / path.name, folder.resolve())).as_posix()
    except ValueError:  # on another drive
        return path.resolve().as_posix()


def _literal(text: str) -> str:
    written = repr(text)
    return f'"{written[1:-1]}"' if not {"'", '"'} & set(text) else written


def _as_prose(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>$&~|#])", r"\\\1", " ".join(text.split()))
