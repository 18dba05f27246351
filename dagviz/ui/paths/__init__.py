"""The Paths page: why two variables are dependent, or not."""
