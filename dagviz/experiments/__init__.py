"""Repeated runs, and their summaries."""
