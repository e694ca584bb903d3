"""Exact search for games with nothing hidden."""
