"""The neural model: its log-residual likelihood with quasi-MCP, or least squares with ℓ1.

An edge's weight is the norm of a network's first-layer weights on one input. Both scores also have a
ridge on the two layers' weights. Without it, large output weights could make up for tiny first-layer
ones, and an edge could work unseen by the penalty and by h.
"""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from dagviz.errors import InputError, quoted
from dagviz.graphs.constraints import Constraints
from dagviz.models.logistic import sigmoid
from dagviz.models.table import Table
from dagviz.scores.acyclicity import LOG_DET
from dagviz.scores.neural import BIASES, OUTPUTS
from dagviz.solvers.gradient.neural_descent import NeuralProblem
from dagviz.solvers.gradient.problem import Objective
from dagviz.solvers.gradient.pruning import pruned_result
from dagviz.solvers.gradient.schedule import Schedule, Settings
from dagviz.solvers.monitor import Monitor
from dagviz.solvers.result import Result

MOST_CELLS = 500_000
"""The limit on rows × variables: a run cannot stop in the middle of a pass over the data."""

_L1 = {"units": 30, "l1": 0.01, "l2": 1e-4, "h_tolerance": 1e-6}
# A network can gain from a spurious input by overfitting, so the flat part of the penalty starts late,
# and a heavy weight on h keeps the warm start's directions.
_QUASI_MCP = _L1 | {"units": 40, "lam": 0.03, "delta": 2.0, "h_weight": 100.0}
DEFAULTS: dict[str, dict[str, float]] = {"logll-dagma": _QUASI_MCP, "dagma": _L1}
"""For each method, the options whose defaults are new or differ from the linear model's."""

_REFIT_STEPS = 2000
_WIDEST = 1e50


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
            outputs[..., j] = (hidden - 0.5) @ network[OUTPUTS]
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
    _check_data(data)
    chosen: dict[str, Any] = DEFAULTS[method] | settings
    units, l2 = chosen.pop("units"), chosen.pop("l2")
    problem = NeuralProblem(data.values, constraints, units, l2, rng, monitor.stopped)
    # An input adds a weight for each unit, which AIC charges at 1/n. Unchecked, the rounds fill the graph.
    chosen["overfit_per_edge"] = units / len(data.values)
    schedule = Schedule(problem, LOG_DET, Settings(**chosen), monitor, rng)
    point, likelihood = problem.origin(rng), method.startswith("logll")
    outcome = schedule.logll(point, warm_start=True) if likelihood else schedule.baseline(point)
    result = pruned_result(outcome, problem, threshold, constraints, data.names, method)
    parents = Constraints(result.weights != 0, constraints.required)
    kept = NeuralProblem(data.values, parents, units, l2, rng, monitor.stopped)
    return replace(result, predict=_refit(kept, outcome.point, likelihood, monitor))


def _check_data(data: Table) -> None:
    n, p = data.values.shape
    if n * p > MOST_CELLS:
        raise InputError(
            f"The neural model takes at most {MOST_CELLS // p:,} rows of {p} variables, and there are {n:,}."
        )
    ranges = np.ptp(data.values, axis=0)
    if (extreme := np.flatnonzero((ranges > _WIDEST) | (ranges < 1 / _WIDEST))).size:
        raise InputError(
            f"Column {quoted(data.names[i] for i in extreme)} has a range above {_WIDEST:g} or below "
            f"{1 / _WIDEST:g}. Give it in other units."
        )


def _refit(problem: NeuralProblem, point: np.ndarray, likelihood: bool, monitor: Monitor) -> FittedMeans:
    """Train on with the kept parents alone and no penalty, so that they make up for the dropped ones."""
    if not monitor.stopped():
        descent = problem.descent(point, Objective(likelihood, 0.0, math.inf, LOG_DET))
        point = descent.advance(_REFIT_STEPS).point
    networks = np.array(point, np.float32)
    networks[:, :BIASES] *= problem.constraints.allowed.T[:, :, None]
    offsets = problem.means - problem.moments(networks)[0] * problem.scales
    return FittedMeans(networks, problem.constraints.allowed, problem.means, problem.scales, offsets)
