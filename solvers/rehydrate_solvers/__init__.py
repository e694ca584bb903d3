"""The algorithms, the strategy table and the bots. Internal: import from `rehydrate`."""

import rehydrate_games  # noqa: F401 (it lets old pickles find the modules here that have moved)
