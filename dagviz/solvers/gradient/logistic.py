"""The logistic model as a Problem: its likelihood with quasi-MCP (the LOGLL methods) or with ℓ1."""

from dataclasses import dataclass

import numpy as np

from dagviz.errors import InputError
from dagviz.graphs.constraints import Constraints
from dagviz.models.logistic import sigmoid
from dagviz.models.table import Table
from dagviz.scores.logistic import as_binary
from dagviz.scores.logistic_loss import collapse
from dagviz.scores.losses import CENTRED_LOGISTIC, LOGISTIC
from dagviz.solvers.gradient.matrix_descent import MatrixDescent, visible_weights
from dagviz.solvers.gradient.problem import Objective, Problem

# A binary edge gains little, so h weighs less, or it would fix directions before the data had a say.
_H_SCALE = 0.01
_JITTER = 1e-3


class LogisticProblem(Problem):
    """A point is the weight matrix with the intercepts, if any, on its diagonal."""

    baseline = "likelihood with ℓ1"

    def __init__(self, data: Table, constraints: Constraints, intercepts: bool = False):
        self._low, self._high = data.values.min(axis=0), data.values.max(axis=0)
        ones = as_binary(data)
        self._data, self._constraints, self._intercepts = collapse(ones), constraints, intercepts
        self._means = ones.mean(axis=0)
        p, rows = ones.shape[1], self._data.shape[1]
        self.steps_per_check = max(1, 50_000_000 // (rows * p * (p + 100) + 10 * p**3))

    def origin(self, rng: np.random.Generator) -> np.ndarray:
        return _JITTER * rng.standard_normal(self._constraints.allowed.shape)

    def weights(self, point: np.ndarray) -> np.ndarray:
        return visible_weights(point, self._constraints)

    def descent(self, point: np.ndarray, objective: Objective, *_: object) -> MatrixDescent:
        kind = CENTRED_LOGISTIC if self._intercepts else LOGISTIC
        lighter = objective._replace(alpha=objective.alpha * _H_SCALE, rho=objective.rho * _H_SCALE)
        return MatrixDescent(kind, self._data, self._constraints, point, lighter)

    def predictor(self, point: np.ndarray, dag: np.ndarray, *_: object) -> "Probabilities":
        offsets = np.diag(point) - self._means @ dag if self._intercepts else np.zeros(len(dag))
        return Probabilities(dag.copy(), offsets, self._low, self._high)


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
