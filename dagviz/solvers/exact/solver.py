"""The global optimum of the edge-count or the quasi-MCP score, for up to 20 variables.

The score is a sum over variables. Rate every parent set of every variable; keep, for each set, the best of
its subsets; then find the cheapest order by `graphs/subsets.py`, and peel off its sinks. Every DAG agrees
with some order, so none is missed (Silander and Myllymäki, UAI 2006).

If λ/δ exceeds `certificate_bound`, every weight of a quasi-MCP minimiser is 0 or at least δ, so the two
scores have the same optima at the price λδ/2. Otherwise each support is charged its true penalty, fits
are polished by coordinate descent, and the result is only the best found.
"""

from collections.abc import Iterator

import numpy as np

from dagviz.errors import quoted
from dagviz.graphs.constraints import Constraints
from dagviz.graphs.dag import to_parents, topological_order
from dagviz.models.covariance import Covariance, variance_inflation
from dagviz.models.table import Data, as_covariance
from dagviz.scores.edge_count import (
    certificate_bound,
    default_price,
    edge_count_score,
    proof_condition,
    quasi_mcp_score,
)
from dagviz.scores.quasi_mcp import polish
from dagviz.solvers.exact.pricing import Pricing, choose_pricing
from dagviz.solvers.exact.search import ExactSearch
from dagviz.solvers.monitor import Monitor
from dagviz.solvers.result import Frame, Result

_PHASE = "exact search"
_FINAL_SWEEPS = 5000
_MOST_ROUNDING = 1e-6


def exact(
    data: Covariance,
    constraints: Constraints,
    monitor: Monitor,
    *,
    price: float | None = None,
    lam: float | None = None,
    delta: float | None = None,
) -> Result:
    """An optimal DAG at `price` for each edge, or under quasi-MCP in the data's own units."""
    pricing = choose_pricing(data, price, lam, delta)
    search = ExactSearch(pricing.score(data), constraints)
    for done in search.steps():
        if monitor.watching:
            monitor.report(Frame(_PHASE, done, lam=lam, delta=delta))
        if monitor.stopped():
            weights = data.regress(constraints.required)[0]
            message = "Stopped early: the exact search has no graph until it ends."
            return Result(weights, data.names, "stopped", message)

    dag = search.best_dag()
    weights, residuals = data.regress(dag)
    score = data.loss(residuals) + default_price(data.n) * int(dag.sum())
    if pricing.quasi_mcp and not pricing.certified:
        weights = _polished(data, constraints, weights, *pricing.quasi_mcp)
        if not np.array_equal(weights != 0, dag):
            score = edge_count_score(data, weights != 0)
    if monitor.watching:
        monitor.report(Frame(_PHASE, 1.0, weights, _value(data, weights, pricing), lam=lam, delta=delta))
    if doubt := _rounding_doubt(data, pricing.price):
        return Result(weights, data.names, "converged", doubt, False, score)
    return Result(weights, data.names, "converged", _message(data, pricing), pricing.certified, score)


def optimal_dags(
    data: Data, *, price: float | None = None, lam: float | None = None, delta: float | None = None
) -> Iterator[np.ndarray]:
    """Every DAG that ties for the exact optimum, for up to 20 variables.

    Args:
        data: an array or a DataFrame with a column for each variable, a Table, or a Covariance.
        price: the cost of an edge; log(n)/n by default.
        lam, delta: quasi-MCP's λ and δ, in place of `price`. If λ/δ is too small for the certificate,
            the DAGs are only the best found.

    Returns:
        A lazy iterator of boolean matrices.

    Example:
        >>> import dagviz
        >>> len(list(dagviz.optimal_dags(dagviz.preset("chain").sample(1000))))
        3
    """
    covariance = as_covariance(data)
    pricing = choose_pricing(covariance, price, lam, delta)
    search = ExactSearch(pricing.score(covariance), Constraints.none(len(covariance.names)), ties=True)
    for _ in search.steps():
        pass
    return search.best_dags()


def _polished(
    data: Covariance, constraints: Constraints, weights: np.ndarray, lam: float, delta: float
) -> np.ndarray:
    """Coordinate descent on each variable's parents, then on all that may precede it."""
    parents, allowed, required = map(to_parents, (weights, constraints.allowed, constraints.required))
    incoming, earlier = weights.T.copy(), 0
    for j in topological_order(weights):
        for movable in (parents[j], earlier & allowed[j]):
            polish(
                data.matrix, j, incoming[j], movable, required[j], lam, delta, _FINAL_SWEEPS, _FINAL_SWEEPS
            )
        earlier |= 1 << j
    return incoming.T.copy()


def _value(data: Covariance, weights: np.ndarray, pricing: Pricing) -> float:
    if pricing.quasi_mcp is None:
        return edge_count_score(data, weights != 0, pricing.price)
    return quasi_mcp_score(data, weights, *pricing.quasi_mcp)


def _rounding_doubt(data: Covariance, price: float) -> str:
    """A log-determinant is off by about ε/(1 − R²). Near an edge's price, that can choose the graph."""
    inflation = variance_inflation(data)
    errors = np.finfo(float).eps * np.abs(inflation)
    if errors.max() <= min(max(price, default_price(None)) / 10, _MOST_ROUNDING):
        return ""
    involved = [data.names[j] for j in np.flatnonzero(errors > errors.max() / 100).tolist()]
    return (
        f"This is the best graph found, but no proven optimum: {quoted(involved)} are so nearly collinear "
        f"(1 − R² = {1 / np.abs(inflation).max():.0e}) that rounding may have chosen the graph. "
        "In a table, leave one of them out."
    )


def _message(data: Covariance, pricing: Pricing) -> str:
    if pricing.quasi_mcp is None:
        return f"The global optimum of the edge-count score at a price of {pricing.price:.3g} an edge."
    if pricing.certified:
        return (
            "The global optimum of the quasi-MCP score: λ/δ is large enough to prove that no graph "
            "scores better."
        )
    lam, delta = pricing.quasi_mcp
    return (
        "This is the best graph found for the quasi-MCP score, and a better one may exist. "
        + proof_condition(lam, delta, certificate_bound(data))
    )
