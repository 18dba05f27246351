"""NOTEARS, DAGMA and their LOGLL forms for the linear model."""

from dataclasses import replace
from typing import Any

import numpy as np

from dagviz.graphs.constraints import Constraints
from dagviz.models.covariance import Covariance
from dagviz.scores.acyclicity import LOG_DET, TRACE_EXP
from dagviz.scores.edge_count import edge_count_score
from dagviz.solvers.gradient.matrix_descent import LinearProblem, check_start
from dagviz.solvers.gradient.pruning import pruned_result
from dagviz.solvers.gradient.schedule import Schedule, Settings
from dagviz.solvers.monitor import Monitor
from dagviz.solvers.result import Result


def gradient(
    data: Covariance,
    constraints: Constraints,
    monitor: Monitor,
    *,
    method: str,
    rng: np.random.Generator,
    threshold: float = 0.3,
    start: np.ndarray | None = None,
    **settings: Any,
) -> Result:
    check_start(start, len(data.names))
    problem = LinearProblem(data.matrix, constraints)
    h_kind = LOG_DET if method.endswith("dagma") else TRACE_EXP
    schedule = Schedule(problem, h_kind, Settings(**settings), monitor, rng)
    point = problem.origin(rng) + (0 if start is None else start)
    if method.startswith("logll"):
        outcome = schedule.logll(point, warm_start=start is None)
    else:
        outcome = schedule.baseline(point)
    result = pruned_result(outcome, problem, threshold, constraints, data.names, method)
    return replace(result, score=edge_count_score(data, result.weights))
