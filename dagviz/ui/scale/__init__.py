"""The Scale invariance page."""
