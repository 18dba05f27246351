"""Graph files, with a module for each format. `files` is the way in."""
