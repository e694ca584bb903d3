"""Optional libraries, and how to get a missing one."""

import importlib.util

from rehydrate_games.parts.errors import RehydrateError


def require(module: str, extra: str) -> None:
    if importlib.util.find_spec(module) is None:
        raise RehydrateError(
            f'This needs {module}. In your clone of rehydrate, run: pip install ".[{extra}]"'
        )
