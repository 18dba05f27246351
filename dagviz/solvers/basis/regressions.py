"""Least squares on a block of the Gram matrix. A term that the earlier ones explain is left out."""

from dataclasses import dataclass

import numpy as np

from dagviz.jit import kernel
from dagviz.solvers.basis.terms import SPLINE_TERMS, Gram, columns, expand

_EXPLAINED = 1e-8
_STEP = 1e-4
_SLOPE_ROWS = 1000
_FAINTEST = 1e-12


@kernel
def regress(correlation: np.ndarray, terms: np.ndarray, p: int) -> tuple[np.ndarray, np.ndarray]:
    """Which of the terms count, and the share of each variable's variance that they leave."""
    m = len(terms)
    # Cholesky, with the variables as further rows.
    factor = np.zeros((m + p, m))
    kept, left = np.zeros(m, np.bool_), np.ones(p)
    for k in range(m):
        pivot = 0.0
        for i in range(k, m + p):
            value = correlation[terms[k], terms[i] if i < m else SPLINE_TERMS * (i - m)]
            for earlier in range(k):
                value -= factor[i, earlier] * factor[k, earlier]
            if i == k:
                if value < _EXPLAINED:
                    break
                kept[k], pivot = True, np.sqrt(value)
            factor[i, k] = value / pivot
        for j in range(p):
            left[j] -= factor[m + j, k] ** 2
    return kept, left


@dataclass(frozen=True, eq=False)
class FittedCurve:
    """One standardized variable's mean, as a function of its standardized parents."""

    parents: np.ndarray
    knots: np.ndarray
    coefficients: np.ndarray
    offset: float

    @classmethod
    def fitted(cls, gram: Gram, knots: np.ndarray, child: int, parents: np.ndarray) -> "FittedCurve":
        terms = np.array(columns(parents.tolist(), len(knots)), np.int64)
        kept = regress(gram.correlation, terms, len(knots))[0]
        used, coefficients = terms[kept], np.zeros(len(terms))
        block, target = gram.correlation[np.ix_(used, used)], gram.correlation[used, SPLINE_TERMS * child]
        coefficients[kept] = np.linalg.solve(block, target) / gram.scales[used]
        return cls(parents, knots[parents], coefficients, -float(gram.means[terms] @ coefficients))

    def __call__(self, inputs: np.ndarray) -> np.ndarray:
        return expand(inputs, self.knots) @ self.coefficients + self.offset

    def slopes(self, standard: np.ndarray) -> np.ndarray:
        """The root mean square of the slope along each parent. Never 0, which would erase a required edge."""
        inputs = standard[:: -(-len(standard) // _SLOPE_ROWS), self.parents]
        level = self(inputs)
        rises = [
            np.sqrt(np.mean((self(inputs + step) - level) ** 2)) for step in _STEP * np.eye(len(self.parents))
        ]
        return np.maximum(np.array(rises) / _STEP, _FAINTEST)


@dataclass(frozen=True, eq=False)
class FittedCurves:
    """From rows in the data's own units to each variable's fitted mean."""

    curves: list[FittedCurve]
    means: np.ndarray
    scales: np.ndarray

    def __call__(self, values: np.ndarray) -> np.ndarray:
        standard = (np.asarray(values, float) - self.means) / self.scales
        rows = standard.reshape(-1, len(self.curves))
        fitted = np.column_stack([curve(rows[:, curve.parents]) for curve in self.curves])
        return fitted.reshape(standard.shape) * self.scales + self.means

    def weights(self, standard: np.ndarray) -> np.ndarray:
        weights = np.zeros((len(self.curves),) * 2)
        for child, curve in enumerate(self.curves):
            weights[curve.parents, child] = curve.slopes(standard)
        return weights * self.scales / self.scales[:, None]
