"""The samples of a hidden model, drawn so that no test on them misleads by chance.

A sample is sound if no test finds a dependence that the graph rules out, and every test finds a dependence
that is strong enough for so many rows. A fainter one may show or not: to make it show would be to fake it.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from dagviz.errors import InputError
from dagviz.lessons.all_tests import askable, critical_correlations, partial_correlations, separations
from dagviz.models.conditions import experiment_rows
from dagviz.models.covariance import Covariance
from dagviz.models.linear import LinearSEM
from dagviz.models.noise import GAUSSIAN
from dagviz.models.table import Table

# Both are shares of the critical correlation. The population has room to spare over the margin, so pulling a
# sample towards it always ends; and no test of a mended sample is so close a call that rounding decides it.
_STRONG, _MARGIN = 1.1, 0.02
_REDRAWS, _REDRAW_STREAM = 5, 7
_ERRORS_KEPT = 0.8 ** np.arange(1, 31)


@dataclass(frozen=True)
class Evidence:
    """One sample, and the tests on it that a student can be shown, indexed as in all_tests.py."""

    table: Table
    correlations: np.ndarray
    dependent: np.ndarray
    """The tests that say so."""
    unseen: np.ndarray
    """The tests that say "no dependence seen"."""
    separated: np.ndarray
    """Those of them whose variables really are independent."""


def evidence(sem: LinearSEM, n: int, seed: int, target: int | None = None) -> Evidence:
    """Of observation, or of the experiment on `target`. The seed's first sample stays if it is sound."""
    p = len(sem.names)
    shown, source = askable(p), sem
    if target is not None:
        shown[1:] = shown[0, np.arange(p) != target] = False
        weights, variances = sem.weights.copy(), sem.noise_variances.copy()
        weights[:, target], variances[target] = 0, sem.covariance()[target, target]
        source = LinearSEM(weights, variances, sem.names)
    population, critical = Covariance(source.covariance(), names=sem.names), critical_correlations(p, n)
    separated = shown & separations(source.weights != 0)
    strong = shown & ~separated & (np.abs(partial_correlations(population.correlation)) >= _STRONG * critical)

    def draw(seed: int) -> np.ndarray:
        return sem.sample(n, seed) if target is None else experiment_rows(sem, target, n, seed, GAUSSIAN)

    def candidates() -> Iterator[tuple[np.ndarray, float]]:
        yield (first := draw(seed)), 0
        rng = np.random.default_rng([seed, _REDRAW_STREAM, 1 if target is None else 2 + target])
        yield from ((draw(other), _MARGIN) for other in rng.integers(2**63, size=_REDRAWS).tolist())
        yield from ((_pulled(first, population, kept), _MARGIN) for kept in _ERRORS_KEPT)

    for rows, margin in candidates():
        correlations = partial_correlations(np.corrcoef(rows, rowvar=False))
        sizes = np.abs(correlations) / critical
        if (sizes[separated] <= 1 - margin).all() and (sizes[strong] > 1 + margin).all():
            return Evidence(
                Table(rows, sem.names), correlations, shown & (sizes > 1), shown & (sizes <= 1), separated
            )
    raise InputError(
        "Some variables of the hidden model follow others so closely that rounding decides their tests. Use "
        "smaller weights or more noise."
    )


def _pulled(rows: np.ndarray, population: Covariance, kept: float) -> np.ndarray:
    """The rows, whitened and coloured again, so that their covariance keeps only that share of its error."""
    means = rows.mean(axis=0)
    standard = (rows - means) / population.scales
    own = np.cov(standard, rowvar=False)
    wanted = kept * own + (1 - kept) * population.correlation
    recolouring = np.linalg.solve(np.linalg.cholesky(own).T, np.linalg.cholesky(wanted).T)
    return standard @ recolouring * population.scales + means
