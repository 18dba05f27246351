"""NOTEARS, DAGMA and their LOGLL forms, for any model.

    minimise  loss(B) + penalty(B)  subject to  h(B) = 0

h is smooth, and zero just on DAGs. So: descend on the score plus a weight times h; raise the weight, and
descend again, until h is within its tolerance; drop the small weights. LOGLL starts from the least-squares
result, takes the likelihood with quasi-MCP, and repeats this with a lower λ and δ while the loss falls.
The neural LOGLL also starts from a spline fit, which is ours.
No accepted step raises its objective, so the end is a local minimum, and nothing more is promised.

After Zheng, Aragam, Ravikumar and Xing (NeurIPS 2018); Bello, Aragam and Ravikumar (NeurIPS 2022); and Deng,
Bello, Ravikumar and Aragam (NeurIPS 2024).
"""

from dataclasses import fields, replace
from pkgutil import resolve_name
from typing import Any

import numpy as np

from dagviz.graphs.constraints import Constraints
from dagviz.models.covariance import Covariance
from dagviz.models.table import Table
from dagviz.scores.acyclicity import LOG_DET, TRACE_EXP
from dagviz.solvers.gradient.matrix_descent import check_start
from dagviz.solvers.gradient.problem import Problem
from dagviz.solvers.gradient.pruning import prune
from dagviz.solvers.gradient.schedule import Schedule, Settings
from dagviz.solvers.monitor import Monitor
from dagviz.solvers.result import Result

_H_KINDS = {"log-det": LOG_DET, "trace-exp": TRACE_EXP}


def descend(
    data: Covariance | Table,
    constraints: Constraints,
    monitor: Monitor,
    *,
    problem: str,
    h: str,
    rng: np.random.Generator,
    in_rounds: bool = False,
    threshold: float = 0.3,
    start: np.ndarray | None = None,
    **options: Any,
) -> Result:
    """`problem` is a "module:class" of this package. It gets the options that are not the schedule's."""
    check_start(start, len(data.names))
    settings = Settings(**{f.name: options.pop(f.name) for f in fields(Settings) if f.name in options})
    model: Problem = resolve_name(f"{__package__}.{problem}")(data, constraints, **options)
    schedule = Schedule(model, _H_KINDS[h], settings, monitor, rng)
    point = model.origin(rng) + (0 if start is None else start)
    end = schedule.logll(point, warm_start=start is None) if in_rounds else schedule.baseline(point)
    dag, dropped = prune(model.weights(end.point), threshold, constraints.required)
    result = Result(dag, data.names, end.status, end.message, dropped=dropped)
    return replace(result, predict=model.predictor(end.point, dag, in_rounds, rng, monitor))
