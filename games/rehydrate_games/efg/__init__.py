"""Games in Gambit's formats: `.efg` for trees, and `.nfg` for tables of payoffs."""
