"""Asking what to do. docs/advice.md describes what `seen` may be."""

import os
from pathlib import Path

import pyspiel

from rehydrate.api.solving import FilePath, as_table
from rehydrate.story.advising import Counsel
from rehydrate.story.follow import LONGEST_STORY, follow
from rehydrate.terminal.progress import progress_bar
from rehydrate_games.parts.arguments import names_wrong_types
from rehydrate_games.parts.text.files import read_text
from rehydrate_games.registry import load_game
from rehydrate_solvers.bots.advice import Advice
from rehydrate_solvers.tables.table import StrategyTable


@names_wrong_types
def advise(
    game: FilePath | pyspiel.Game,
    seen: FilePath,
    simulations: int | None = None,
    think_seconds: float | None = None,
    table: StrategyTable | FilePath | None = None,
    seed: int = 0,
    *,
    seat: int | None = None,
    progress: bool = False,
) -> list[Advice]:
    """Each legal move's probability, value and status, from what one player has seen.

    Args:
        game: a pyspiel.Game, or anything that `load_game` takes.
        seen: the text of an information state, the same as a person would type it, or a Path.
        simulations: a budget for sampling. The default takes about a second.
        think_seconds: a budget in time, with which the answer need not repeat.
        table: a table to answer from. The default is one in the user's cache, or a shipped one.
        seed: drives the sampling.
        seat: the player's, from 0, unless `seen` says it.
        progress: show a progress bar on stderr.
    """
    loaded = load_game(game)
    story = follow(loaded, seen if isinstance(seen, str) else read_story(seen), seat)
    counsel = Counsel(
        loaded, None if table is None else as_table(table), seed, think_seconds, simulations
    )
    with progress_bar(progress) as counsel.adviser.on_progress:
        return counsel.advise(story)


def read_story(path: os.PathLike[str]) -> str:
    return read_text(Path(path), 5 * LONGEST_STORY)
