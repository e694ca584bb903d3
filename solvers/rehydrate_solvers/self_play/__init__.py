"""Strategies for games too large to walk: a small network that learns by playing itself."""
