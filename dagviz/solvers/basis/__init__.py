"""A score with no units for nonlinear data, and its exact search."""
