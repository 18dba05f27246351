"""Do some columns add to a regression? For a number it is linear, and for a category logistic."""

import numpy as np
from scipy import special

from dagviz.inference.count_tests import Dependence, strength_of
from dagviz.stopping import checkpoint

# Of columns of length 1. A direction with less spread is rounding error.
_NO_SPREAD = 1e-7
_MOST_STEPS, _SETTLED = 40, 1e-7
# It keeps the weights finite when a level can be predicted without error.
_RIDGE = 1e-6
_WORTH_CONFIRMING = 0.2


def basis_of(columns: np.ndarray, beyond: np.ndarray | None = None) -> np.ndarray:
    """Orthonormal columns for what these add to the orthonormal columns `beyond`."""
    columns = columns / np.maximum(np.linalg.norm(columns, axis=0), np.finfo(float).tiny)
    if beyond is not None:
        columns = columns - beyond @ (beyond.T @ columns)
    basis, sizes, _ = np.linalg.svd(columns, full_matrices=False)
    return basis[:, sizes > _NO_SPREAD]


class LinearRegression:
    """Of one or more columns on the orthonormal `inputs`."""

    def __init__(self, columns: np.ndarray, inputs: np.ndarray):
        self._inputs, self._rest = inputs, basis_of(columns, inputs)

    def test(self, columns: np.ndarray) -> Dependence:
        """Wilks's test with Rao's F. If either side has one column, that is the usual F test."""
        added = basis_of(columns, self._inputs)
        (n, a), b = self._rest.shape, added.shape[1]
        power = np.sqrt((a * a * b * b - 4) / (a * a + b * b - 5)) if a * b > 2 else 1
        freedom = (n - self._inputs.shape[1] - (a + b + 1) / 2) * power - a * b / 2 + 1
        if not a * b or n - self._inputs.shape[1] < a + b:
            return Dependence(0.0, 1.0)
        left = np.prod(np.maximum(1 - np.linalg.svd(self._rest.T @ added, compute_uv=False) ** 2, 0))
        chance = special.betainc(freedom / 2, a * b / 2, left ** (1 / power))
        return Dependence(float(np.sqrt(1 - left)), float(chance))


class LogisticRegression:
    """Of codes 0, 1, … on the orthonormal `inputs`, with a weight for each level but the first."""

    def __init__(self, codes: np.ndarray, inputs: np.ndarray):
        self._inputs, self._levels = inputs, np.eye(codes.max() + 1)[codes][:, 1:]
        self._weights, self._deviance = self._fitted(inputs, np.zeros((inputs.shape[1], codes.max())))

    def test(self, columns: np.ndarray) -> Dependence:
        """The score test errs with rare levels and the likelihood ratio with few rows, so both must agree."""
        added = basis_of(columns, self._inputs)
        if not (freedom := added.shape[1] * self._levels.shape[1]):
            return Dependence(0.0, 1.0)
        inputs = np.hstack([self._inputs, added])
        start = np.pad(self._weights, ((0, added.shape[1]), (0, 0)))
        statistic = self._step(inputs, start)[1]
        if special.chdtrc(freedom, statistic) < _WORTH_CONFIRMING:
            statistic = min(statistic, max(self._deviance - self._fitted(inputs, start)[1], 0))
        # Each weight that was fitted has used up a row.
        rows = len(inputs)
        chance = special.chdtrc(freedom, statistic * max(1 - (self._inputs.shape[1] - 1) / rows, 0))
        return Dependence(strength_of(statistic, rows), float(chance))

    def _at(self, inputs: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, float]:
        """Each row's chances, and the deviance."""
        odds = inputs @ weights
        totals = np.logaddexp.reduce(odds, axis=1, initial=0)
        penalty = _RIDGE * np.square(weights).sum() / len(inputs)
        return np.exp(odds - totals[:, None]), 2 * (totals.sum() - (odds * self._levels).sum()) + penalty

    def _step(self, inputs: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, float]:
        """Newton's, and the fall in deviance that it promises."""
        checkpoint()
        chances, (n, k) = self._at(inputs, weights)[0], inputs.shape
        slope = (inputs.T @ (self._levels - chances) - _RIDGE / n * weights).T.ravel()
        spread = (chances[:, :, None] * inputs[:, None, :]).reshape(n, -1)
        curvature = _RIDGE / n * np.eye(len(slope)) - spread.T @ spread
        for start in range(0, len(slope), k):
            own = slice(start, start + k)
            curvature[own, own] += inputs.T @ spread[:, own]
        step = np.linalg.solve(curvature, slope)
        return step.reshape(-1, k).T, max(float(slope @ step), 0)

    def _fitted(self, inputs: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, float]:
        deviance = self._at(inputs, weights)[1]
        for _ in range(_MOST_STEPS):
            step, promise = self._step(inputs, weights)
            while promise > _SETTLED and (after := self._at(inputs, weights + step)[1]) >= deviance:
                step, promise = step / 2, promise / 2
            if promise <= _SETTLED:
                break
            weights, deviance = weights + step, after
        return weights, deviance
