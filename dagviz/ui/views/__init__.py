"""The views of the larger pages: each arranges widgets and computes nothing."""
