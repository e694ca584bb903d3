"""What a family of games shares: tricks, melds, rummy and invented rules."""
