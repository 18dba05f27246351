"""The three parts of a score: a loss, a penalty and an acyclicity function."""
