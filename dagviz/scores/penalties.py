"""Penalties on one weight t, elementwise."""

import numpy as np
from numpy.typing import ArrayLike

from dagviz.errors import check_number, check_positive


def quasi_mcp(t: ArrayLike, lam: float, delta: float) -> np.ndarray:
    """λ(|t| − t²/2δ) for |t| < δ, and λδ/2 beyond."""
    check_number(lam, "λ", 0)
    size = np.minimum(np.abs(np.asarray(t, dtype=float)), check_positive(delta, "δ"))
    return lam * (size - size**2 / (2 * delta))


def edge_price(lam: float, delta: float) -> float:
    """λδ/2: what quasi-MCP charges for any weight of δ or more."""
    return lam * delta / 2


def l1(t: ArrayLike, lam: float) -> np.ndarray:
    """λ|t|."""
    return check_number(lam, "λ", 0) * np.abs(np.asarray(t, dtype=float))
