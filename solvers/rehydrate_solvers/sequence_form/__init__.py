"""Solvers for hidden information, on the sequence form of a game."""
