"""Directed acyclic graphs and their Markov equivalence classes. [i, j] means i → j."""
