"""Grids of many models, and their summaries."""
