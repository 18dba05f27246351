"""The neural model: its log-residual likelihood with quasi-MCP (the LOGLL methods), or least squares with ℓ1.

An edge's weight is the norm of a network's first-layer weights on one input. Both scores also have a
ridge on the two layers' weights. Without it, large output weights could make up for tiny first-layer
ones, and an edge could work unseen by the penalty and by h.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from dagviz.errors import InputError
from dagviz.graphs.constraints import Constraints
from dagviz.models.logistic import sigmoid
from dagviz.models.table import Table
from dagviz.scores.acyclicity import LOG_DET, TRACE_EXP
from dagviz.scores.neural import BIASES, OUTPUTS
from dagviz.solvers.monitor import Monitor
from dagviz.solvers.neural_descent import NeuralProblem
from dagviz.solvers.problem import Objective
from dagviz.solvers.pruning import prune
from dagviz.solvers.result import Result
from dagviz.solvers.schedule import Schedule, Settings

MOST_CELLS = 500_000
"""The limit on rows × variables: a run cannot stop in the middle of a pass over the data."""

_L1 = {"units": 30, "l1": 0.01, "l2": 0.001, "h_tolerance": 1e-6}
_QUASI_MCP = _L1 | {"units": 40, "lam": 0.1, "delta": 0.2, "tolerance": 0.01}
DEFAULTS: dict[str, dict[str, float]] = {
    "logll-dagma": _QUASI_MCP,
    "logll-notears": _QUASI_MCP,
    "dagma": _L1,
    "notears": _L1,
}
"""For each method, the options whose defaults are new or differ from the linear model's."""

_REFIT_STEPS = 2000


@dataclass(frozen=True, eq=False)
class FittedMeans:
    """From rows of data to each variable's fitted mean, given its parents."""

    networks: np.ndarray
    parents: np.ndarray
    centres: np.ndarray
    scales: np.ndarray
    offsets: np.ndarray

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        values = np.asarray(rows, dtype=float)
        if values.shape[-1:] != self.scales.shape:
            raise InputError(
                f"Each row must have {len(self.scales)} values, but the shape is {values.shape}."
            )
        inputs, outputs = (values - self.centres) / self.scales, np.empty(values.shape)
        for j, (network, parents) in enumerate(zip(self.networks, self.parents.T, strict=True)):
            hidden = sigmoid(inputs[..., parents] @ network[:BIASES][parents] + network[BIASES])
            outputs[..., j] = hidden @ network[OUTPUTS]
        return outputs * self.scales + self.offsets


def neural(
    data: Table,
    constraints: Constraints,
    monitor: Monitor,
    *,
    method: str,
    rng: np.random.Generator,
    threshold: float = 0.3,
    **settings: Any,
) -> Result:
    if data.values.size > MOST_CELLS:
        n, p = data.values.shape
        raise InputError(
            f"The neural model takes at most {MOST_CELLS // p:,} rows of {p} variables, and there are {n:,}."
        )
    chosen: dict[str, Any] = DEFAULTS[method] | settings
    units, l2 = chosen.pop("units"), chosen.pop("l2")
    problem = NeuralProblem(data.values, constraints, units, l2, rng)
    h_kind = LOG_DET if method.endswith("dagma") else TRACE_EXP
    schedule = Schedule(problem, h_kind, Settings(**chosen), monitor, rng)
    point, likelihood = problem.origin(rng), method.startswith("logll")
    outcome = schedule.logll(point, warm_start=True) if likelihood else schedule.baseline(point)
    weights = problem.weights(outcome.point)
    dag, dropped = prune(weights, threshold, constraints.required)
    kept = NeuralProblem(data.values, Constraints(dag != 0, constraints.required), units, l2, rng)
    return Result(
        weights=dag,
        names=data.names,
        method=method,
        status=outcome.status,
        certified=False,
        score=None,
        unthresholded=weights,
        dropped=dropped,
        message=outcome.message,
        predict=_refit(data.values, kept, outcome.point, likelihood, monitor),
    )


def _refit(
    values: np.ndarray, problem: NeuralProblem, point: np.ndarray, likelihood: bool, monitor: Monitor
) -> FittedMeans:
    """Train on with the kept parents alone and no penalty, so that they make up for the dropped ones."""
    if not monitor.stopped():
        descent = problem.descent(point, Objective(likelihood, 0.0, math.inf, LOG_DET))
        for taken in range(0, _REFIT_STEPS, problem.steps_per_check):
            iterate = descent.advance(min(problem.steps_per_check, _REFIT_STEPS - taken))
            point = iterate.point
            if iterate.settled or monitor.stopped():
                break
    parts = point, problem.constraints.allowed, problem.means, problem.scales
    return FittedMeans(
        *parts, offsets=np.mean(values - FittedMeans(*parts, np.zeros(len(point)))(values), axis=0)
    )
