"""One bot interface, and the sources of advice behind it."""
