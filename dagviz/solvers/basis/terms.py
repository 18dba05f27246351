"""The terms that a variable is regressed on, and their one Gram matrix."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.linalg.blas import dsyrk

from dagviz.solvers.monitor import Monitor

SPLINE_TERMS, PAIR_TERMS = 4, 3
_KNOT_QUANTILES = np.linspace(0, 1, SPLINE_TERMS + 1)
_VALUES_AT_ONCE = 1 << 20
_CONSTANT = 1e-12


def term_count(parents: int) -> int:
    return SPLINE_TERMS * parents + PAIR_TERMS * parents * (parents - 1) // 2


def columns(parents: Sequence[int], p: int) -> list[int]:
    """Where the terms of these rising parents stand among those of all p variables."""
    found = [SPLINE_TERMS * i + term for i in parents for term in range(SPLINE_TERMS)]
    for a, b in combinations(parents, 2):
        first = SPLINE_TERMS * p + PAIR_TERMS * (a * (2 * p - a - 1) // 2 + b - a - 1)
        found += range(first, first + PAIR_TERMS)
    return found


def knots_of(standard: np.ndarray) -> np.ndarray:
    """A row for each variable: quantiles of its distinct values, so that no two knots coincide."""
    return np.array([np.quantile(np.unique(column), _KNOT_QUANTILES) for column in standard.round(9).T])


def expand(standard: np.ndarray, knots: np.ndarray) -> np.ndarray:
    """Each variable's spline terms, of which the first is itself, and then ab, a²b, ab² for each pair."""
    n, p = standard.shape
    beyond = np.maximum(standard[:, :, None] - knots, 0)
    cubes = beyond * beyond * beyond
    # These differences cancel the cubic and the square beyond the last knot.
    ramps = (cubes[..., :-1] - cubes[..., -1:]) / (knots[:, -1:] - knots[:, :-1])
    splines = np.concatenate([standard[:, :, None], ramps[..., :-1] - ramps[..., -1:]], axis=2)
    a, b = (standard[:, side] for side in np.triu_indices(p, 1))
    pairs = np.stack([a * b, a * a * b, a * b * b], axis=2)
    return np.hstack([splines.reshape(n, SPLINE_TERMS * p), pairs.reshape(n, PAIR_TERMS * a.shape[1])])


@dataclass(frozen=True)
class Gram:
    correlation: np.ndarray
    """Of all the terms. A constant term has a row of zeros."""
    means: np.ndarray
    scales: np.ndarray


def gram_of(standard: np.ndarray, knots: np.ndarray, monitor: Monitor) -> Gram | None:
    """None if it is stopped."""
    n, size = len(standard), term_count(len(knots))
    # At 50 variables the matrix takes 120 MB, so all the work is done in place, from its upper triangle.
    sums, matrix, step = np.zeros(size), np.zeros((size, size), order="F"), _VALUES_AT_ONCE // size
    for first in range(0, n, step):
        if monitor.stopped():
            return None
        terms = expand(standard[first : first + step], knots)
        sums += terms.sum(axis=0)
        matrix = dsyrk(1.0, terms.T, beta=1.0, c=matrix, overwrite_c=True)
    means = sums / n
    variances = np.diag(matrix) / n - means**2
    scales = np.sqrt(np.where(variances > _CONSTANT, variances, np.inf))
    for k in range(size):
        covariances = matrix[: k + 1, k] / n - means[: k + 1] * means[k]
        matrix[: k + 1, k] = matrix[k, : k + 1] = covariances / (scales[: k + 1] * scales[k])
    return Gram(matrix.T, means, scales)
