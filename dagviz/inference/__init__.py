"""What a graph says about data, and how two graphs compare."""
