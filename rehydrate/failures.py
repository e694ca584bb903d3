"""One line for an exception that is not a RehydrateError, if its cause lies outside rehydrate."""

import os
import traceback
from pathlib import Path

import pyspiel

from rehydrate_games.parts.rules import Rules
from rehydrate_games.parts.settings import Settings
from rehydrate_games.parts.spiel.smoke_test import is_users_code
from rehydrate_games.registry import reworded

_WHOLE_STORY = "REHYDRATE_TRACEBACK=1 shows the traceback."


def explained(error: Exception, has_imports: bool = False) -> str | None:
    """None for a fault of our own, which keeps its traceback."""
    if os.environ.get("REHYDRATE_TRACEBACK"):
        return None
    raised = f"{type(error).__name__}: {error}"[:300].rstrip(":. ")
    if isinstance(error, MemoryError):
        return "Memory ran out. Try a smaller game, such as NAME(small) for one of ours."
    if (fault := _in_a_users_game(error, raised)) is not None:
        return f"{fault} {_WHOLE_STORY}"
    if isinstance(error, OSError):
        place = "Input or output failed" if error.filename is None else error.filename
        return f"{place}: {error.strerror or error}. Check the path and the disk."
    if isinstance(error, pyspiel.SpielError):
        return f"{reworded('OpenSpiel refused', error)} Check the game's parameters."
    if has_imports:
        return f"{raised}. Check the game that you imported. {_WHOLE_STORY}"
    return None


def _in_a_users_game(error: Exception, raised: str) -> str | None:
    calls = [
        (type(owner).__name__, frame, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if isinstance(
            owner := frame.f_locals.get("self"), Rules | Settings | pyspiel.State | pyspiel.Game
        )
        and is_users_code(type(owner))
    ]
    for owner, frame, line in reversed(calls):
        if not frame.f_globals.get("__name__", "").startswith("rehydrate_games."):
            file, method = Path(frame.f_code.co_filename).name, frame.f_code.co_name
            return f"{owner}.{method} failed at {file}, line {line}. {raised}."
        if isinstance(error, NotImplementedError):
            return f"{owner} lacks `{frame.f_code.co_name}`. Define it."
    if not calls:
        return None
    owner, frame, _ = calls[-1]
    return f"{owner} gave `{frame.f_code.co_name}` something that it cannot use. {raised}."
