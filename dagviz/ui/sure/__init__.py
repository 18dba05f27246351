"""The page “How sure?”."""
