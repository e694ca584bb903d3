"""What a sweep does with one setting of a game: solve it if it can, and count its games."""
