"""What is said of each game: its page of rules, and how far it is solved."""

import re
from pathlib import Path
from typing import NamedTuple

import pyspiel

from rehydrate_games.errors import RehydrateError
from rehydrate_games.parts.spiel.game import REGISTRY, CardGame
from rehydrate_games.registry import short_name
from rehydrate_solvers.simulators import has_simulator
from rehydrate_solvers.specialists import proves_any_deal
from rehydrate_solvers.tables.listing import shipped_tables, summary_of

_PACKAGE = Path(__file__).parent
# The wheel carries a copy of docs/games. A checkout has only the original.
_FOLDERS = (_PACKAGE / "game_pages", _PACKAGE.parent / "docs" / "games")


def rules_page(game: pyspiel.Game) -> str:
    """Markdown."""
    if not isinstance(game, CardGame):
        raise RehydrateError(
            f"{short_name(game)} is not one of rehydrate's games, so it has no page of rules. "
            "`rehydrate games` lists those that do."
        )
    about = game.about
    for folder in _FOLDERS if game.is_built_in else ():
        page = folder / f"{about.name}.md"
        if page.is_file():
            return page.read_text(encoding="utf-8")
    return f"# {about.title}\nBy {about.designer}.\n\n{about.summary}\n"


def parameter_meanings(game: CardGame) -> dict[str, str]:
    """From the page's table of parameters, as plain text."""
    rows = re.findall(r"^\| *(`[^|]+)\|.*\|([^|]+)\|$", rules_page(game), re.MULTILINE)
    return {
        name: _plain(meaning) for names, meaning in rows for name in re.findall(r"`(\w+)`", names)
    }


def _plain(markdown: str) -> str:
    return " ".join(re.sub(r"\[([^]]*)\]\([^)]*\)|`|\*\*", r"\1", markdown).split())


SOLVED, EACH_DEAL, VARIANT, ESTIMATED = "solved", "any deal solved", "variant solved", "estimated"


class SolvedStatus(NamedTuple):
    headline: str  # of the game with its default parameters
    detail: str


def solved_status(name: str) -> SolvedStatus:
    game = REGISTRY[name]()
    solved = [
        table.game for table in map(summary_of, shipped_tables(game)) if table and table.solved
    ]
    variants = [other.short_name for other in solved if not other.settings.deal]
    if name in variants:
        return SolvedStatus(SOLVED, "The whole game is solved, and its table is included.")
    if proves_any_deal(game):
        return SolvedStatus(EACH_DEAL, "Any single deal for two is solved exactly.")
    if variants:
        return SolvedStatus(VARIANT, f"Solved tables are included for {', '.join(variants)}.")
    if has_simulator(game):
        return SolvedStatus(ESTIMATED, "A strategy learned by self-play is included.")
    return SolvedStatus(ESTIMATED, "At full size the bot estimates. The rules say what is proved.")
