"""Descents on a score, with a weight on cycles: the paper's methods and their rivals."""
