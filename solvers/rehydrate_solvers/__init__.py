"""The algorithms, the strategy table and the bots. Internal: import from `rehydrate`."""
