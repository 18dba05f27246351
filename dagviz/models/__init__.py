"""Structural equation models, and the data that they give."""
