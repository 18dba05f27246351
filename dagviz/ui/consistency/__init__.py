"""The Consistency page."""
