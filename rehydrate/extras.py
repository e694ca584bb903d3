"""Optional libraries, and how to get a missing one."""

import importlib.metadata
import importlib.util
import re
import sys

from rehydrate_games.errors import RehydrateError


def require(module: str, extra: str) -> None:
    if importlib.util.find_spec(module) is None:
        # The libraries are named, since not everyone has a clone to install `.[extra]` from.
        python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
        wanted = " ".join(f'"{library}"' for library in _libraries_of(extra) or [module])
        raise RehydrateError(
            f"This needs {module}, from the {extra} extra. Run: {python} -m pip install {wanted}"
        )


def _libraries_of(extra: str) -> list[str]:
    try:
        requirements = importlib.metadata.requires("rehydrate") or []
    except importlib.metadata.PackageNotFoundError:
        return []
    pattern = re.compile(rf"(.+?) *; *extra == .{extra}.")
    return [found[1] for line in requirements if (found := pattern.fullmatch(line))]
