"""The global optimum, by dynamic programming over sets of variables."""
