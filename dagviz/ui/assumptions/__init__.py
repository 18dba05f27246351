"""The Assumptions page: kinds of noise that tell members apart."""
