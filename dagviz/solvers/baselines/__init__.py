"""Methods of other kinds, to compare with."""
