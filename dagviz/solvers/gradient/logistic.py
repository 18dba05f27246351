"""The logistic model: its likelihood with quasi-MCP (the LOGLL methods) or with ℓ1."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from dagviz.errors import InputError, quoted
from dagviz.graphs.constraints import Constraints
from dagviz.models.logistic import sigmoid
from dagviz.models.table import Table
from dagviz.scores.acyclicity import LOG_DET, TRACE_EXP
from dagviz.scores.logistic_loss import collapse
from dagviz.scores.losses import CENTRED_LOGISTIC, LOGISTIC
from dagviz.solvers.gradient.matrix_descent import MatrixDescent, check_start, visible_weights
from dagviz.solvers.gradient.problem import Objective
from dagviz.solvers.gradient.pruning import pruned_result
from dagviz.solvers.gradient.schedule import Schedule, Settings
from dagviz.solvers.monitor import Monitor
from dagviz.solvers.result import Result

# A binary edge gains far less likelihood than a Gaussian one, about 0.01, so all prices are lower.
_L1 = {"l1": 0.005}
_QUASI_MCP = _L1 | {"lam": 0.02, "delta": 0.2, "tolerance": 1e-4}
DEFAULTS: dict[str, dict[str, float]] = {
    "logll-dagma": _QUASI_MCP,
    "logll-notears": _QUASI_MCP,
    "dagma": _L1,
    "notears": _L1,
}
"""For each method, the options whose defaults differ from the linear model's."""

# For the same reason h weighs less, or it would fix the edges' directions before the data had a say.
_H_SCALE = 0.01
_JITTER = 1e-3


class LogisticProblem:
    """A point is the weight matrix with the intercepts, if any, on its diagonal."""

    def __init__(self, ones: np.ndarray, constraints: Constraints, intercepts: bool):
        self._data, self._constraints, self._intercepts = collapse(ones), constraints, intercepts
        p, rows = ones.shape[1], self._data.shape[1]
        self.steps_per_check = max(1, 50_000_000 // (rows * p * (p + 100) + 10 * p**3))

    def origin(self, rng: np.random.Generator) -> np.ndarray:
        return _JITTER * rng.standard_normal(self._constraints.allowed.shape)

    def weights(self, point: np.ndarray) -> np.ndarray:
        return visible_weights(point, self._constraints)

    def descent(self, point: np.ndarray, objective: Objective) -> MatrixDescent:
        kind = CENTRED_LOGISTIC if self._intercepts else LOGISTIC
        lighter = objective._replace(alpha=objective.alpha * _H_SCALE, rho=objective.rho * _H_SCALE)
        return MatrixDescent(kind, self._data, self._constraints, point, lighter)


@dataclass(frozen=True, eq=False)
class Probabilities:
    """From rows of data to each variable's chance of taking its higher value, given its parents."""

    weights: np.ndarray
    intercepts: np.ndarray
    low: np.ndarray
    high: np.ndarray

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        values = np.asarray(rows, dtype=float)
        if values.shape[-1:] != self.low.shape:
            raise InputError(f"Each row must have {len(self.low)} values, but the shape is {values.shape}.")
        return sigmoid((values - self.low) / (self.high - self.low) @ self.weights + self.intercepts)


def logistic(
    data: Table,
    constraints: Constraints,
    monitor: Monitor,
    *,
    method: str,
    rng: np.random.Generator,
    intercepts: bool = False,
    threshold: float = 0.3,
    start: np.ndarray | None = None,
    **settings: Any,
) -> Result:
    check_start(start, len(data.names))
    low, high = data.values.min(axis=0), data.values.max(axis=0)
    ones = data.values == high
    if (others := np.flatnonzero(~(ones | (data.values == low)).all(axis=0))).size:
        raise InputError(
            f"The logistic model needs binary data, but column {quoted(data.names[i] for i in others)} "
            "has more than two values."
        )
    problem = LogisticProblem(ones, constraints, intercepts)
    h_kind = LOG_DET if method.endswith("dagma") else TRACE_EXP
    chosen: dict[str, Any] = DEFAULTS[method] | settings
    schedule = Schedule(problem, h_kind, Settings(**chosen), monitor, rng)
    point = problem.origin(rng) + (0 if start is None else start)
    if method.startswith("logll"):
        outcome = schedule.logll(point, warm_start=start is None)
    else:
        outcome = schedule.baseline(point, "likelihood with ℓ1")
    result = pruned_result(outcome, problem, threshold, constraints, data.names, method)
    dag = result.weights.copy()
    offsets = np.diag(outcome.point) - ones.mean(axis=0) @ dag if intercepts else np.zeros(len(dag))
    return replace(result, predict=Probabilities(dag, offsets, low, high))
