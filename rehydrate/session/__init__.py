"""A game among people and bots, apart from any screen."""
