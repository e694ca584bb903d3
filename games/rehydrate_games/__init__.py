"""The rules. Importing this package registers each game with OpenSpiel as `rehydrate_<name>`.

Each module or folder here is one game, except those in SHARED.
"""

import importlib
import pkgutil

from rehydrate_games import moved

SHARED = ("efg", "errors", "moved", "parts", "registry")

moved.install()
for _module in pkgutil.iter_modules(__path__):
    if _module.name not in SHARED:
        importlib.import_module(f"{__name__}.{_module.name}")
