"""The strategy table: its rows, its file and the cache of tables."""
