"""The exact optimum of a spline score, for nonlinear data. Ours, not the paper's.

Idea: standardize, and regress each variable on a natural cubic spline of each parent and on ab, a²b and
ab² for each pair of parents. It costs ½ log(residual variance), plus log(n)/2n for each term that is not
a combination of the others. All regressions read one Gram matrix, and dynamic programming over sets then
covers every order.

Invariant: the score sees only standardized values, and ties are broken by those values, so neither units
nor the order of the columns can change the graph. The optimum is of this score, among DAGs with at most
4 parents a variable; it need not be the truth.

Source: the splines are those of Hastie, Tibshirani and Friedman, "The Elements of Statistical Learning",
section 5.2.1. The search is that of solvers/exact/.
"""

import numpy as np

from dagviz.errors import InputError
from dagviz.graphs.constraints import Constraints
from dagviz.models.table import Table
from dagviz.solvers.basis.regressions import FittedCurve, FittedCurves
from dagviz.solvers.basis.score import MOST_PARENTS, SplineScore
from dagviz.solvers.basis.terms import gram_of, knots_of, term_count
from dagviz.solvers.exact.search import ExactSearch
from dagviz.solvers.monitor import Monitor
from dagviz.solvers.result import Frame, Result
from dagviz.words import count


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
    score = SplineScore(data.names, standard, gram, constraints.required)

    def fitted(dag: np.ndarray) -> FittedCurves:
        curves = [FittedCurve.fitted(gram, knots, j, np.flatnonzero(dag[:, j])) for j in range(p)]
        return FittedCurves(curves, means, scales)

    # Each number of parents gives a watcher a graph, and a stopped search its result.
    most = score.most_parents
    for size in range(needed, most + 1):
        stopped = size < most and monitor.stopped()
        if monitor.watching or stopped or size == most:
            search = ExactSearch(score.up_to(size), constraints)
            for _ in search.steps():
                pass
            curves = fitted(search.best_dag())
            weights, phase = curves.weights(standard), f"up to {count(size, 'parent')}"
            monitor.report(Frame(phase, (size + 1) / (most + 1), weights, search.best_score))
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
            f"requires {counts.max()} for '{names[counts.argmax()]}'. Require fewer edges into that "
            "variable, or choose another method."
        )
    return int(counts.max())


def _claim(n: int, most: int, constraints: Constraints) -> str:
    return (
        "This graph is optimal only for the spline score, which fits smooth curves, among DAGs with up to "
        f"{MOST_PARENTS} parents"
        + (f" and {count(n // 2, 'term')} (half the rows)" if n // 2 < term_count(most) else "")
        + " a variable"
        + (" that obey the knowledge" if constraints.binding else "")
        + "."
    )
