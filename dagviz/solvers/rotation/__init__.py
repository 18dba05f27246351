"""Sparse rotation: a descent on the penalty among models that fit equally well."""
