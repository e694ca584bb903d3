"""Many games at once on a simulator, for people who train agents. See docs/training-agents.md."""
