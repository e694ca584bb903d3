"""The rules as OpenSpiel sees them: a game, its states and its observers."""
