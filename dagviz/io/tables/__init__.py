"""From a file of rows, or of a covariance matrix, to a Table. `reader` is the way in."""
