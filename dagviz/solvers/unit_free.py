"""What the searches with no units share: their price, and an order of the variables that the data decide."""

import numpy as np

from dagviz.errors import InputError, check_number
from dagviz.models.covariance import Covariance
from dagviz.scores.edge_count import default_price
from dagviz.scores.penalties import edge_price

_TIE = 1e-9


def pivoted_order(correlation: np.ndarray) -> np.ndarray:
    """From one end of the strongest correlation on, always the variable best explained by those before.

    This is Cholesky factorisation with the smallest pivot first. Ties go to the variable that is most
    correlated with all others, so only variables that look alike keep the order of their columns.
    """
    p = len(correlation)
    squares = correlation**2 - np.eye(p)
    totals = squares.sum(axis=0)
    order, factor, residuals = np.zeros(p, dtype=int), np.zeros((p, p)), np.ones(p)
    keys = 1 - squares.max(axis=0)
    for place in range(p):
        tied = np.flatnonzero(keys <= keys.min() + _TIE * abs(keys.min()) + 1e-15)
        order[place] = node = tied[np.argmax(totals[tied] >= totals[tied].max() - _TIE)]
        row = correlation[node] - factor[:place, node] @ factor[:place]
        factor[place] = row / np.sqrt(max(residuals[node], 1e-14))
        residuals -= factor[place] ** 2
        residuals[node] = np.inf
        keys = residuals
    return order


def choose_price(data: Covariance, price: float | None, lam: float | None, delta: float | None) -> float:
    if lam is None and delta is None:
        return default_price(data.n) if price is None else check_number(price, "The price", 0, 1e100)
    if price is not None or lam is None or delta is None:
        raise InputError("Give either a price, or both lam and delta, which set the price to λδ/2.")
    return check_number(edge_price(lam, delta), "The price λδ/2", 0, 1e100)
