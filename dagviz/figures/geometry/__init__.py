"""Where everything in a picture of a graph stands. Pages, the editor, the player and files only draw it."""
