"""A search over orders of the variables for a low edge-count score, for up to 500 variables.

Given an order, each variable picks its parents among those before it, so every graph met is a DAG. The
search moves one variable at a time to a place drawn by its score, at a falling temperature, and keeps the
best graph that it has seen. It sees only the correlations, in an order that they alone decide, so neither
units nor the order of the columns steer it. It proves nothing of its result.

Searching orders in place of graphs is due to Teyssier and Koller (UAI 2005).
"""

from collections.abc import Callable

import numpy as np

from dagviz.errors import InputError
from dagviz.graphs.constraints import Constraints
from dagviz.graphs.dag import break_cycles, check_dag
from dagviz.models.covariance import Covariance
from dagviz.scores.edge_count import default_price
from dagviz.scores.gaussian import GaussianScore
from dagviz.solvers.monitor import Monitor
from dagviz.solvers.order_search.annealing import Annealing
from dagviz.solvers.result import Frame, Result, Status
from dagviz.solvers.unit_free import choose_price

_PHASE = "order search"
# So many improvements get a frame each; later frames are spread evenly over the run.
_EARLY_FRAMES, _LATER_FRAMES = 16, 12


def order_search(
    data: Covariance,
    constraints: Constraints,
    monitor: Monitor,
    *,
    rng: np.random.Generator,
    price: float | None = None,
    lam: float | None = None,
    delta: float | None = None,
    start: np.ndarray | None = None,
    effort: float = 1.0,
) -> Result:
    """The best DAG found at `price`, or λδ/2, for each edge. It never scores worse than `start`."""
    price = choose_price(data, price, lam, delta)
    first = admissible(start, data.names, constraints)
    search = Annealing(GaussianScore(data, price), constraints, first, rng, effort)
    status = watch(search, monitor, lambda dag: _refit(data, dag, price))
    weights, score = _refit(data, search.best_dag(), default_price(data.n))
    message = _message(status, price, lam is not None)
    return Result(weights, data.names, status, message, score=score)


def watch(
    search: Annealing, monitor: Monitor, refit: Callable[[np.ndarray], tuple[np.ndarray, float]]
) -> Status:
    """Run the search until it ends or is stopped. `refit` gives a DAG's weights and score, for a frame."""

    def report(done: float) -> None:
        if monitor.watching:
            monitor.report(Frame(_PHASE, done, *refit(search.best_dag())))

    report(0.0)
    status: Status = "converged"
    early, shown_score, shown_done = 0, np.inf, 0.0
    for done in search.steps():
        if monitor.stopped():
            status = "stopped"
            break
        improved = search.best_score < shown_score < np.inf and early < _EARLY_FRAMES
        if improved or shown_done + 1 / _LATER_FRAMES <= done < 1:
            report(done)
            early, shown_done = early + improved, done
        shown_score = search.best_score
    else:
        report(1.0)
    return status


def admissible(start: np.ndarray | None, names: tuple[str, ...], constraints: Constraints) -> np.ndarray:
    """The required edges, and those of `start` that the constraints leave room for."""
    check_dag(constraints.required, names)
    if start is None:
        return constraints.required
    if len(start) != len(names):
        raise InputError(f"start is a matrix for {len(start)} variables, and the data has {len(names)}.")
    edges = (check_dag(start, names) != 0) & constraints.allowed | constraints.required
    return break_cycles(edges.astype(float), constraints.required) != 0


def _refit(data: Covariance, dag: np.ndarray, price: float) -> tuple[np.ndarray, float]:
    """The least-squares weights and the edge-count score, from one regression."""
    weights, residuals = data.regress(dag)
    return weights, data.loss(residuals) + price * int(dag.sum())


def _message(status: Status, price: float, from_quasi_mcp: bool) -> str:
    opening = "Stopped early: the best graph so far" if status == "stopped" else "The best graph found"
    message = f"{opening} for the edge-count score at a price of {price:.3g} an edge."
    if from_quasi_mcp:
        message += " Order search does not minimise quasi-MCP itself: it takes λδ/2 as the price."
    return message
