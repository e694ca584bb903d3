"""Drawing what a player cannot see, so that it fits all that they have seen."""
