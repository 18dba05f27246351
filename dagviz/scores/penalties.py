"""Penalties on one weight t, elementwise."""

import numpy as np
from numpy.typing import ArrayLike

from dagviz.errors import check_number, check_positive, real_array


def quasi_mcp(t: ArrayLike, lam: float, delta: float) -> np.ndarray:
    """The quasi-MCP penalty: λ(|t| − t²/2δ) for |t| < δ, and λδ/2 beyond.

    Args:
        t: a weight, or an array of them.
        lam: λ, the slope at zero.
        delta: δ, the size from which the penalty is flat.

    Returns:
        The penalty of each weight, in the shape of `t`.

    Example:
        >>> import dagviz
        >>> dagviz.quasi_mcp([0, 0.5, 1, -3], lam=2, delta=1).tolist()
        [0.0, 0.75, 1.0, 1.0]
    """
    check_number(lam, "λ", 0)
    size = np.minimum(np.abs(real_array(t, "t must be real numbers")), check_positive(delta, "δ"))
    return lam * (size - size**2 / (2 * delta))


def edge_price(lam: float, delta: float) -> float:
    """λδ/2: what quasi-MCP charges for any weight of δ or more."""
    return lam * delta / 2


def l1(t: ArrayLike, lam: float) -> np.ndarray:
    """λ|t|."""
    return check_number(lam, "λ", 0) * np.abs(np.asarray(t, dtype=float))
