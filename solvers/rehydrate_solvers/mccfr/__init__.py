"""Monte Carlo CFR: Lanctot et al. (2009). An iteration samples the tree, and need not walk it."""
