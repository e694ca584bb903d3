"""Walking a strategy table: at any point of play, what the mover does with each hand."""
