"""`experiment`: from a user's methods and graphs to a grid, its runs, and their tables and charts."""
