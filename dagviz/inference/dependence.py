"""Partial correlations, and the residuals behind them."""

from collections.abc import Sequence

import numpy as np
from scipy import special

from dagviz.models.covariance import Covariance
from dagviz.models.linear import LinearSEM
from dagviz.models.table import Table

# In standard units. A smaller share of a noise is rounding error.
_NO_SHARE = 1e-9


def partial_correlation(data: Covariance, first: int, second: int, given: Sequence[int]) -> float:
    nodes = [first, second, *given]
    precision = np.linalg.inv(data.correlation[np.ix_(nodes, nodes)])
    return float(-precision[0, 1] / np.sqrt(precision[0, 0] * precision[1, 1]))


def independent_without_gaussians(
    sem: LinearSEM, first: int, second: int, given: Sequence[int]
) -> bool | None:
    """Whether two variables are independent given others, if no noise is Gaussian. None if it is not known.

    Two sums of such noises are independent just when no noise enters both (Darmois and Skitovich, 1953). That
    decides if nothing is given, or if one variable's residual shares no noise with the rest of the question.
    """
    loadings = np.linalg.inv(np.eye(len(sem.names)) - sem.weights) * np.sqrt(sem.noise_variances)[:, None]
    loadings /= np.linalg.norm(loadings, axis=0)
    for one, other in ((first, second), (second, first)):
        rest = residuals(loadings[:, one], loadings[:, list(given)])
        elsewhere = (np.abs(loadings[:, [other, *given]]) > _NO_SHARE).any(axis=1)
        if np.abs(rest[elsewhere]).max() <= _NO_SHARE:
            return True
    return None if given else False


def zero_p_value(correlation: float | np.ndarray, n: float | np.ndarray, conditioned: int) -> np.ndarray:
    """Of the t test that a partial correlation is zero."""
    return special.betainc(np.maximum(n - conditioned - 2, 1) / 2, 0.5, np.maximum(1 - correlation**2, 0))


def complete_values(table: Table, nodes: Sequence[int]) -> np.ndarray:
    """Those columns, centred, in the rows that have them all. A covariance matrix has no rows."""
    values = table.adjusted_values()[: 0 if table.sample_size else None, list(nodes)]
    values = values[~np.isnan(values).any(axis=1)]
    return values - values.mean(axis=0) if len(values) else values


def residuals(centred: np.ndarray, inputs: np.ndarray) -> np.ndarray:
    """What a regression on the columns of `inputs` leaves."""
    scaled = inputs / np.maximum(np.linalg.norm(inputs, axis=0), np.finfo(float).tiny)
    return centred - scaled @ np.linalg.lstsq(scaled, centred, rcond=None)[0]
