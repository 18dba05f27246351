"""The neural model's descent.

A point holds the networks of `scores/neural.py`, written for centred variables of unit variance, so
that float32 and one step size suit any data. That is only a change of coordinates: the loss, the
penalty, the ridge and h are all those of the networks in the data's own units.
"""

import math

import numpy as np

from dagviz.graphs.constraints import Constraints
from dagviz.scores.acyclicity import acyclicity
from dagviz.scores.neural import BIASES, OUTPUTS, error_moments
from dagviz.solvers.gradient.neural_steps import SMALLEST_VARIANCE, take_steps
from dagviz.solvers.gradient.problem import REQUIRED_SQUARE, Iterate, Objective
from dagviz.solvers.monitor import Monitor

_BATCH = 64
_WINDOW = 100
_RATES = (0.03, 0.01, 0.003)
_TOLERANCE = 1e-3


class Batches:
    """The rows, centred and of unit variance, and how well networks predict them."""

    def __init__(self, values: np.ndarray, constraints: Constraints, l2: float):
        n, p = values.shape
        self.constraints, self.l2 = constraints, l2
        self.means, self.scales = values.mean(axis=0), values.std(axis=0)
        self.rows = np.ones((n, p + 1), np.float32)
        self.rows[:, :p] = (values - self.means) / self.scales
        padded = np.resize(self.rows, (math.ceil(n / _BATCH), _BATCH, p + 1))
        self._batches = np.ascontiguousarray(padded.transpose(0, 2, 1))
        self.steps_per_look = max(1, 100_000 // (p * (p + 20) + p**3 // 20))

    def norms(self, point: np.ndarray) -> np.ndarray:
        """[i, j] is the norm of network j's first-layer weights on input i, in the data's own units."""
        lengths = np.linalg.norm(point[:, :BIASES].astype(float), axis=2)
        return np.ascontiguousarray((lengths / self.scales).T)

    def moments(self, point: np.ndarray) -> np.ndarray:
        """The means and the variances of the networks' errors, in the point's coordinates."""
        moments = np.empty((2, len(point)))
        error_moments(point, self._batches, len(self.rows), moments)
        return moments


class NeuralDescent:
    """The rate falls after each window of steps that brings no new low; past the last rate, it settles."""

    def __init__(
        self,
        batches: Batches,
        point: np.ndarray,
        objective: Objective,
        rng: np.random.Generator,
        monitor: Monitor,
    ):
        allowed, required = batches.constraints.allowed, batches.constraints.required
        self._batches, self._objective, self._rng, self._monitor = batches, objective, rng, monitor
        self._lams = np.where(allowed, np.where(required, 0.0, objective.lam), -1.0)
        self._floors = required * REQUIRED_SQUARE
        self._networks = np.array(point, np.float32, order="C")
        self._networks[:, :BIASES] *= allowed.T[:, :, None]
        # h is finite at zero. The factor falls ever faster, so that zero is reached.
        factor = 0.9
        while factor and math.isinf(self._cyclicity(batches.norms(self._networks))):
            self._networks[:, :BIASES] *= factor
            factor **= 1.5
        self._norms = batches.norms(self._networks)
        self._momenta, self._powers = np.zeros_like(self._networks), np.zeros(point.shape[:2])
        self._variances = batches.moments(self._networks)[1]
        self._taken, self._level, self._lowest = 0, 0, math.inf
        self._picks = np.empty((0, _BATCH), np.int64)

    def advance(self, steps: int) -> Iterate:
        iterate = None
        while steps and self._level < len(_RATES):
            if not len(self._picks):
                self._picks = self._shuffled_window()
            picks, self._picks = np.split(self._picks, [min(steps, self._batches.steps_per_look)])
            self._take_steps(picks)
            steps -= len(picks)
            iterate = None if len(self._picks) else self._end_window()
            if self._monitor.stopped():
                break
        return (iterate or self._evaluate())._replace(settled=self._level == len(_RATES))

    def _shuffled_window(self) -> np.ndarray:
        n = len(self._batches.rows)
        size = max(_WINDOW, n // _BATCH) * _BATCH
        passes = self._rng.permuted(np.tile(np.arange(n), (math.ceil(size / n), 1)), axis=1)
        return passes.ravel()[:size].reshape(-1, _BATCH)

    def _take_steps(self, picks: np.ndarray) -> None:
        batches, objective = self._batches, self._objective
        take_steps(
            self._networks,
            self._momenta,
            self._powers,
            self._variances,
            self._norms,
            batches.rows,
            picks,
            self._taken,
            _RATES[self._level],
            batches.scales,
            self._lams,
            self._floors,
            float(batches.l2),
            objective.likelihood,
            float(objective.delta),
            objective.h_kind,
            float(objective.s),
            float(objective.alpha),
            float(objective.rho),
        )
        self._taken += len(picks)

    def _end_window(self) -> Iterate:
        iterate, objective = self._evaluate(), self._objective
        total = iterate.score + (objective.alpha + objective.rho * iterate.h / 2) * iterate.h
        unit = len(self._networks) if objective.likelihood else 2 * iterate.score
        self._level += not total < self._lowest - _TOLERANCE * unit
        self._lowest = min(self._lowest, total)
        return iterate

    def _evaluate(self) -> Iterate:
        batches, objective, norms = self._batches, self._objective, self._norms
        variances = (batches.moments(self._networks)[1] + SMALLEST_VARIANCE) * batches.scales**2
        loss = float(np.sum(np.log(variances) if objective.likelihood else variances) / 2)
        sizes = np.minimum(norms, objective.delta)
        penalty = np.sum(self._lams * sizes * (1 - sizes / (2 * objective.delta)))
        outputs = self._networks[:, OUTPUTS] * batches.scales[:, None]
        ridge = batches.l2 / 2 * (np.sum(norms**2) + np.sum(outputs**2))
        return Iterate(
            self._networks.copy(), loss, float(loss + penalty + ridge), self._cyclicity(norms), False
        )

    def _cyclicity(self, norms: np.ndarray) -> float:
        objective = self._objective
        return acyclicity(objective.h_kind, norms**2 + self._floors, float(objective.s), np.empty_like(norms))
