"""Rules of thumb, beliefs and endgames. A game's module names its class as `HEURISTIC`."""
