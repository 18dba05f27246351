"""The edge-count score, which has no units, the quasi-MCP score, and the certificate that joins them."""

import math

import numpy as np

from dagviz.models.covariance import Covariance
from dagviz.scores.penalties import quasi_mcp
from dagviz.words import number

# A population has no n; this one sets a price above rounding error and below any visible edge.
POPULATION_N = 10**9


def default_price(n: int | None) -> float:
    """log(n)/n for each edge: twice that of BIC."""
    rows = n or POPULATION_N
    return math.log(rows) / rows


def edge_count_score(data: Covariance, dag: np.ndarray, price: float | None = None) -> float:
    """½ Σ log rⱼ of the graph's least-squares refit in correlation units, plus the price of its edges."""
    price = default_price(data.n) if price is None else price
    return data.loss(data.regress(dag)[1]) + price * int(np.count_nonzero(dag))


def quasi_mcp_score(data: Covariance, weights: np.ndarray, lam: float, delta: float) -> float:
    """½ Σ log rⱼ of these very weights in the data's own units, plus their penalty."""
    errors = np.eye(len(weights)) - weights
    residuals = (errors * (data.matrix @ errors)).sum(axis=0)
    return float(np.log(residuals).sum() / 2 + quasi_mcp(weights, lam, delta).sum())


def certificate_bound(data: Covariance) -> float:
    """The largest Σᵢᵢ·Θⱼⱼ with i ≠ j: the most that the likelihood can curve along one weight.

    If λ/δ exceeds it, no minimiser has a weight strictly between 0 and δ in size.
    """
    curvature = np.outer(data.scales**2, np.diag(np.linalg.inv(data.correlation)) / data.scales**2)
    np.fill_diagonal(curvature, 0)
    return float(curvature.max())


def small_enough_pair(data: Covariance) -> tuple[float, float]:
    """A (λ, δ) with the default price that is certified on raw and on standardized data."""
    price = default_price(data.n)
    ratio = 4 * max(certificate_bound(data), certificate_bound(data.standardized()), 1)
    delta = math.sqrt(2 * price / ratio)
    return ratio * delta, delta


def proof_condition(lam: float, delta: float, bound: float) -> str:
    """Whether λ/δ passes a `certificate_bound`, in words."""
    if not lam or lam / delta > bound:
        needed = f", because δ is under {number(lam / bound)} at this λ" if lam and bound else ""
        return f"The search cannot have missed a better graph{needed}."
    return (
        "The search cannot try every small weight, so it is sure of the best score only if δ is small: at "
        f"this λ, under {number(lam / bound)}."
    )
