"""The Hidden causes page: a graph with hidden variables, and what data can tell of it."""
