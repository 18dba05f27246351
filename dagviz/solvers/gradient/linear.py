"""The linear model as a Problem: a point is the weight matrix, and the data are a covariance."""

import numpy as np

from dagviz.graphs.constraints import Constraints
from dagviz.models.covariance import Covariance
from dagviz.scores.losses import LEAST_SQUARES, LOG_LIKELIHOOD
from dagviz.solvers.gradient.matrix_descent import MatrixDescent, visible_weights
from dagviz.solvers.gradient.problem import Objective, Problem

_JITTER = 1e-3


class LinearProblem(Problem):
    def __init__(self, data: Covariance, constraints: Constraints):
        self.covariance = np.array(data.matrix, order="C")
        self.constraints = constraints
        self.steps_per_check = max(1, 4_000_000 // (len(data.names) ** 3 + 4000))

    def origin(self, rng: np.random.Generator) -> np.ndarray:
        """Nearly zero: zero itself can lie on the way to a saddle between i → j and j → i."""
        scales = np.sqrt(np.diag(self.covariance))
        # A weight from a large variable to a small one must be small too, or it swamps the loss.
        sizes = np.minimum(1, scales / scales[:, None])
        return _JITTER * sizes * rng.standard_normal(sizes.shape)

    def weights(self, point: np.ndarray) -> np.ndarray:
        return visible_weights(point, self.constraints)

    def descent(self, point: np.ndarray, objective: Objective, *_: object) -> MatrixDescent:
        kind = LOG_LIKELIHOOD if objective.likelihood else LEAST_SQUARES
        return MatrixDescent(kind, self.covariance, self.constraints, point, objective)
