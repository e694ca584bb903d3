"""The rules. Importing this package registers each game with OpenSpiel as `rehydrate_<name>`.

Every module directly in this package is one game. `parts` holds what they share.
"""

import importlib
import pkgutil

for _module in pkgutil.iter_modules(__path__):
    if not _module.ispkg:
        importlib.import_module(f"{__name__}.{_module.name}")
