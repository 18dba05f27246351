"""The Course page: writing lessons and exercises."""
