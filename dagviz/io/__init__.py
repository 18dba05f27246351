"""Reading and writing tables, graphs, background knowledge and scenarios."""
