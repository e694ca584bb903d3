"""Proving a table's claims again."""
