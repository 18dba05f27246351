"""The exact optimum of a spline score, for nonlinear data. Ours, not the paper's.

Idea: standardize, and regress each variable on a natural cubic spline of each parent and on ab, a²b and
ab² for each pair of parents. It costs ½ log(residual variance), plus log(n)/2n for each term that is not
a combination of the others. All regressions read one Gram matrix, and dynamic programming over sets then
covers every order.

Invariant: the score sees only standardized values, and ties are broken by those values, so neither units
nor the order of the columns can change the graph. The optimum is of this score, among DAGs with at most
4 parents a variable; it need not be the truth.

Source: the splines are those of Hastie, Tibshirani and Friedman, "The Elements of Statistical Learning",
section 5.2.1. The search is that of graphs/subsets.py.
"""

import math
from itertools import combinations

import numpy as np

from dagviz.errors import InputError
from dagviz.graphs.constraints import Constraints
from dagviz.graphs.subsets import slots
from dagviz.models.table import Table
from dagviz.solvers.basis.regressions import FittedCurve, FittedCurves, regress
from dagviz.solvers.basis.search import cheapest_dag
from dagviz.solvers.basis.terms import Gram, columns, gram_of, knots_of, term_count
from dagviz.solvers.monitor import Monitor
from dagviz.solvers.result import Frame, Result
from dagviz.words import count

MOST_PARENTS = 4
# Below this a residual is rounding error, and all perfect fits should tie.
_LEAST_RESIDUAL = 1e-7
_RANKING_ROWS = 64


def basis(data: Table, constraints: Constraints, monitor: Monitor) -> Result:
    n, p = data.values.shape
    needed = _required_parents(constraints, data.names)
    # Dividing by the peak first keeps the squares of extreme values finite.
    peaks = np.abs(data.values).max(axis=0)
    unit = data.values / peaks
    means, scales = unit.mean(axis=0) * peaks, unit.std(axis=0) * peaks
    standard = (data.values - means) / scales
    knots = knots_of(standard)
    if (gram := gram_of(standard, knots, monitor)) is None:
        return Result(constraints.required * 1.0, data.names, "stopped", "Stopped before the search began.")
    rank = np.lexsort(np.abs(standard[:_RANKING_ROWS]).round(6)).argsort()

    def fitted(dag: np.ndarray) -> FittedCurves:
        curves = [FittedCurve.fitted(gram, knots, j, np.flatnonzero(dag[:, j])) for j in range(p)]
        return FittedCurves(curves, means, scales)

    costs, most = np.full((p, 1 << (p - 1)), np.inf), min(MOST_PARENTS, p - 1)
    for size in range(most + 1):
        _price_families(costs, size, gram, n, constraints)
        if size < needed:
            continue
        stopped = size < most and monitor.stopped()
        if monitor.watching or stopped or size == most:
            dag, score = cheapest_dag(costs, rank)
            curves = fitted(dag)
            weights = curves.weights(standard)
            monitor.report(Frame(f"up to {count(size, 'parent')}", (size + 1) / (most + 1), weights, score))
        if stopped:
            message = f"Stopped after trying up to {count(size, 'parent')} a variable."
            return Result(weights, data.names, "stopped", message, predict=curves)
    return Result(weights, data.names, message=_claim(n, most, constraints), certified=True, predict=curves)


def _required_parents(constraints: Constraints, names: tuple[str, ...]) -> int:
    """The most that any variable must have."""
    counts = constraints.required.sum(axis=0)
    if counts.max() > MOST_PARENTS:
        raise InputError(
            f"The method 'basis' gives a variable at most {MOST_PARENTS} parents, and the knowledge "
            f"requires {counts.max()} for '{names[counts.argmax()]}'."
        )
    return int(counts.max())


def _price_families(costs: np.ndarray, size: int, gram: Gram, n: int, constraints: Constraints) -> None:
    """Fill in each variable's cost with each set of `size` parents that it may have."""
    p = len(costs)
    sets = list(combinations(range(p), size))
    fits = [regress(gram.correlation, np.array(columns(parents, p), np.int64), p) for parents in sets]
    terms, left = np.array([kept.sum() for kept, _ in fits]), np.array([left for _, left in fits])
    cost = np.log(np.maximum(left, _LEAST_RESIDUAL)) / 2 + terms[:, None] * math.log(n) / (2 * n)
    masks, bits = np.array([sum(1 << i for i in parents) for parents in sets]), 1 << np.arange(p)
    for j, (allowed, required) in enumerate(
        zip(bits @ constraints.allowed, bits @ constraints.required, strict=True)
    ):
        # With nearly as many terms as rows, any parents would fit perfectly.
        modest = (terms <= n // 2) | (masks == required)
        open_ = modest & (masks & ~allowed == 0) & (masks & required == required)
        costs[j, slots(masks[open_], j)] = cost[open_, j]


def _claim(n: int, most: int, constraints: Constraints) -> str:
    return (
        f"Optimal only for the spline score, among DAGs with up to {MOST_PARENTS} parents"
        + (f" and {count(n // 2, 'term')} (half the rows)" if n // 2 < term_count(most) else "")
        + " a variable"
        + (" that obey the knowledge" if constraints.binding else "")
        + "."
    )
