"""What several commands share."""

import json
from typing import Annotated, Any

import pyspiel
import typer

from rehydrate import startup
from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.spiel.game import CardGame
from rehydrate_games.registry import load_game
from rehydrate_solvers.support.plugins import import_own

FALSE_CLAIM, MISTAKE, INTERRUPTED = 1, 2, startup.INTERRUPTED

IMPORTED: list[str] = []  # for worker processes to import too


def _import_modules(names: list[str] | None) -> list[str]:
    IMPORTED.extend(import_own(name).__name__ for name in names or [])
    return names or []


Game = Annotated[
    str, typer.Argument(help="A name such as uptake or 'liar(ranks=2)', or an .efg or .nfg file.")
]
Deal = Annotated[str | None, typer.Option(help="The cards, typed any way: '2h 10c, K♥ ...'.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Import = Annotated[
    list[str] | None,
    typer.Option(
        "--import",
        metavar="MODULE",
        help="Import a module that registers your own game.",
        callback=_import_modules,
    ),
]


def dealt(name: str | pyspiel.Game, deal: str | None) -> pyspiel.Game:
    game = load_game(name)
    if deal is None:
        return game
    if not (isinstance(game, CardGame) and game.settings.takes_deal):
        raise RehydrateError("--deal is for rehydrate's own games with a shuffle. Leave it out.")
    if game.settings.deal:
        raise RehydrateError("The game already has a deal. Leave out --deal.")
    return game.with_parameters(deal=deal)


def print_json(report: dict[str, Any]) -> None:
    print(json.dumps(report, allow_nan=False))
