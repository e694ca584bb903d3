"""What the environment shows of each simulator: a file of the game's name defines `LAYOUT`."""
