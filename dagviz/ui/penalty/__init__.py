"""The Penalty page."""
