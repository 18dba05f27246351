"""A good graph by the spline score, for a descent to start from."""

import numpy as np

from dagviz.graphs.constraints import Constraints
from dagviz.models.table import Table
from dagviz.solvers.basis.score import MOST_PARENTS, SplineScore
from dagviz.solvers.basis.terms import gram_of, knots_of
from dagviz.solvers.exact.search import ExactSearch
from dagviz.solvers.monitor import Monitor
from dagviz.solvers.order_search.annealing import Annealing

_EXACT_LIMIT = 12


def spline_graph(
    data: Table, constraints: Constraints, rng: np.random.Generator, monitor: Monitor
) -> np.ndarray | None:
    """The optimum, or for many variables an order search's best.

    None if it is stopped, or if the knowledge requires more parents than the score can fit.
    """
    if constraints.required.sum(axis=0).max() > MOST_PARENTS:
        return None
    standard = (data.values - data.values.mean(axis=0)) / data.values.std(axis=0)
    if (gram := gram_of(standard, knots_of(standard), monitor)) is None:
        return None
    score = SplineScore(data.names, standard, gram, constraints.required)
    search = (
        ExactSearch(score, constraints)
        if len(data.names) <= _EXACT_LIMIT
        else Annealing(score, constraints, constraints.required, rng)
    )
    if any(monitor.stopped() for _ in search.steps()):
        return None
    return search.best_dag()
