"""The exact search and the order search, on the score of the categorical, mixed or logistic model."""

from dataclasses import replace

import numpy as np

from dagviz.errors import check_number
from dagviz.graphs.constraints import Constraints
from dagviz.models.families import Family
from dagviz.models.table import Table
from dagviz.scores.by_parameter import ParameterScore
from dagviz.scores.logistic import LogisticScore
from dagviz.scores.tables import parameter_price, score_of
from dagviz.solvers.exact.search import ExactSearch
from dagviz.solvers.gradient.logistic import Probabilities
from dagviz.solvers.monitor import Monitor
from dagviz.solvers.order_search.annealing import Annealing
from dagviz.solvers.order_search.solver import admissible, watch
from dagviz.solvers.result import Frame, Result

_PHASE = "exact search"


def exact(
    data: Table,
    constraints: Constraints,
    monitor: Monitor,
    *,
    family: Family,
    price: float | None = None,
    intercepts: bool = False,
) -> Result:
    score = _score(data, family, price, intercepts)
    search = ExactSearch(score, constraints)
    for done in search.steps():
        if monitor.watching:
            monitor.report(Frame(_PHASE, done))
        if monitor.stopped():
            message = "Stopped early: the exact search has no graph until it ends."
            stopped = _result(data, family, score, constraints.required)
            return replace(stopped, status="stopped", message=message, score=None)
    result = _result(data, family, score, search.best_dag())
    monitor.report(Frame(_PHASE, 1.0, result.weights, search.best_score))
    return replace(
        result, message=f"This is the global optimum of {_described(score, family)}.", certified=True
    )


def order_search(
    data: Table,
    constraints: Constraints,
    monitor: Monitor,
    *,
    family: Family,
    rng: np.random.Generator,
    price: float | None = None,
    intercepts: bool = False,
    start: np.ndarray | None = None,
    effort: float = 1.0,
) -> Result:
    score = _score(data, family, price, intercepts)
    search = Annealing(score, constraints, admissible(start, data.names, constraints), rng, effort)
    status = watch(search, monitor, lambda dag: (score.weights(dag), score.total(dag, score.price)))
    opening = "Stopped early: the best graph so far" if status == "stopped" else "The best graph found"
    result = _result(data, family, score, search.best_dag())
    return replace(result, status=status, message=f"{opening} for {_described(score, family)}.")


def _score(data: Table, family: Family, price: float | None, intercepts: bool) -> ParameterScore:
    price = None if price is None else check_number(price, "The price", 0, 1e100)
    return score_of(data, family, price, intercepts)


def _result(data: Table, family: Family, score: ParameterScore, dag: np.ndarray) -> Result:
    """Its score is at the default price, so that any two results of a model compare."""
    result = Result(score.weights(dag), data.names, score=score.total(dag, parameter_price(family, score.n)))
    if not isinstance(score, LogisticScore):
        return result
    low, high = data.values.min(axis=0), data.values.max(axis=0)
    return replace(result, predict=Probabilities(*score.regress(dag), low, high))


def _described(score: ParameterScore, family: Family) -> str:
    return f"the score of the model “{family.label}”, at a price of {score.price:.3g} for each parameter"
