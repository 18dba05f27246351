"""The Class page: the lecturer leads a vote."""
