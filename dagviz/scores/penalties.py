"""Penalties on one weight t, elementwise."""

import numpy as np
from numpy.typing import ArrayLike

from dagviz.errors import check_number, check_positive

MCP_GAMMA = 3.0
SCAD_A = 3.7


def quasi_mcp(t: ArrayLike, lam: float, delta: float) -> np.ndarray:
    """λ(|t| − t²/2δ) for |t| < δ, and λδ/2 beyond."""
    check_number(lam, "λ", 0)
    size = np.minimum(np.abs(np.asarray(t, dtype=float)), check_positive(delta, "δ"))
    return lam * (size - size**2 / (2 * delta))


def edge_price(lam: float, delta: float) -> float:
    """λδ/2: what quasi-MCP charges for any weight of δ or more."""
    return lam * delta / 2


def l0(t: ArrayLike, price: float) -> np.ndarray:
    """The price for any t but 0."""
    return check_number(price, "The price", 0) * (np.asarray(t, dtype=float) != 0)


def l1(t: ArrayLike, lam: float) -> np.ndarray:
    """λ|t|."""
    return check_number(lam, "λ", 0) * np.abs(np.asarray(t, dtype=float))


def mcp(t: ArrayLike, lam: float) -> np.ndarray:
    """λ|t| − t²/2γ for |t| < γλ, and γλ²/2 beyond: quasi-MCP with δ tied to λ."""
    return quasi_mcp(t, lam, MCP_GAMMA * check_positive(lam, "λ"))


def scad(t: ArrayLike, lam: float) -> np.ndarray:
    """Slope λ up to |t| = λ, falling linearly to 0 at aλ."""
    size = np.abs(np.asarray(t, dtype=float))
    straight = np.minimum(size, check_positive(lam, "λ"))
    return lam * straight + quasi_mcp(size - straight, lam, (SCAD_A - 1) * lam)
