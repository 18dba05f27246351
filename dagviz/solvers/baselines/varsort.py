"""VarSort and R²-Sort: order the variables by one number each, then run a lasso on their predecessors.

After Reisach, Seiler and Weichwald, "Beware of the Simulated DAG!" (NeurIPS 2021), and Reisach et al., "A
Scale-Invariant Sorting Criterion to Find a Causal Order in Additive Noise Models" (NeurIPS 2023). As there,
the lasso is adaptive and BIC picks its strength, so the units act only through the order. R² has no units.
"""

import math
import warnings

import networkx as nx
import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import lars_path_gram

from dagviz.graphs.constraints import Constraints
from dagviz.graphs.dag import check_dag
from dagviz.models.covariance import Covariance, variance_inflation
from dagviz.scores.edge_count import POPULATION_N
from dagviz.solvers.monitor import Monitor
from dagviz.solvers.result import Frame, Result, Status

# Sizes this close, in relative terms, differ by rounding error alone.
_TIED = 1e-9


def varsort(
    data: Covariance, constraints: Constraints, monitor: Monitor, *, rng: np.random.Generator
) -> Result:
    return _regress_along(_rising_order(data.scales, data, rng), "variance", data, constraints, monitor)


def r2sort(
    data: Covariance, constraints: Constraints, monitor: Monitor, *, rng: np.random.Generator
) -> Result:
    order = _rising_order(variance_inflation(data), data, rng)
    return _regress_along(order, "R²", data, constraints, monitor)


def _regress_along(
    order: list[int], criterion: str, data: Covariance, constraints: Constraints, monitor: Monitor
) -> Result:
    if constraints.required.any():
        check_dag(constraints.required, data.names)
        order = list(nx.lexicographical_topological_sort(nx.DiGraph(constraints.required), order.index))
    weights = data.regress(constraints.required)[0]
    status: Status = "converged"
    message = f"Each variable was regressed on those of smaller {criterion}."
    for place, child in enumerate(order):
        if monitor.stopped():
            status, message = "stopped", f"Stopped after {place} of {len(order)} variables."
            break
        kept = np.flatnonzero(constraints.required[:, child]).tolist()
        free = [i for i in order[:place] if constraints.allowed[i, child] and i not in kept]
        if free:
            slopes = _slopes(data, child, kept, free)
            weights[kept + free, child] = slopes * data.scales[child] / data.scales[kept + free]
        if monitor.watching:
            monitor.report(Frame("regressions", (place + 1) / len(order), weights.copy()))
    return Result(weights, data.names, status, message)


def _rising_order(sizes: np.ndarray, data: Covariance, rng: np.random.Generator) -> list[int]:
    """The variables by rising size, with ties in random order."""
    p = len(data.names)
    rising = np.argsort(sizes)
    level, lot = np.zeros(p), np.zeros(p)
    level[rising[1:]] = np.cumsum(np.diff(np.log(sizes[rising])) > _TIED)
    # Lots are dealt in an order that ignores units and column order.
    lot[np.lexsort((data.names, np.square(data.correlation).sum(axis=0).round(9)))] = rng.permutation(p)
    return np.lexsort((lot, level)).tolist()


def _slopes(data: Covariance, child: int, kept: list[int], free: list[int]) -> np.ndarray:
    """Standardized slopes on `kept`, which pay no penalty, and then on `free`."""
    rest, correlation = [*free, child], data.correlation
    on_kept = np.linalg.solve(correlation[np.ix_(kept, kept)], correlation[np.ix_(kept, rest)])
    partial = correlation[np.ix_(rest, rest)] - correlation[np.ix_(rest, kept)] @ on_kept
    chosen = _lasso_by_bic(partial, data.n or POPULATION_N, len(kept) + len(free))
    return np.concatenate([on_kept[:, -1] - on_kept[:, :-1] @ chosen, chosen])


def _lasso_by_bic(covariance: np.ndarray, n: int, predictors: int) -> np.ndarray:
    """The adaptive lasso of the last variable on the others."""
    gram, shared, total = covariance[:-1, :-1], covariance[:-1, -1], covariance[-1, -1]
    full = np.linalg.solve(gram, shared)
    residual = max(total - shared @ full, 1e-16)
    # LARS loses one of two predecessors that tie exactly, as in a symmetric population, so tilt them.
    adaptive = np.abs(full) * (1 + _TIED * np.arange(len(full)))
    # In units of the noise, or the path would end early on a child that its parents nearly determine.
    size = adaptive / math.sqrt(residual)
    with warnings.catch_warnings():
        # A predecessor with no slope becomes a column of zeros, which LARS rightly drops.
        warnings.simplefilter("ignore", ConvergenceWarning)
        path = lars_path_gram(
            shared * size / math.sqrt(residual),
            gram * np.outer(size, size),
            n_samples=1,
            method="lasso",
            max_iter=10 * len(full),
        )[2]
    # The step that drops a variable leaves rounding error in its place.
    path = np.where(np.abs(path) > 1e-12, path, 0) * adaptive[:, None]
    errors = path - full[:, None]
    misfit = (errors * (gram @ errors)).sum(axis=0) / residual * max(n - predictors - 1, 1)
    return path[:, np.argmin(misfit + math.log(n) * np.count_nonzero(path, axis=0))]
