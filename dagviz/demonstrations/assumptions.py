"""Two assumptions about the noise, each of which singles out one member of a Markov class.

Least squares leaves each residual uncorrelated with its parents, and so independent if the noise is Gaussian.
Otherwise only the true DAG's residuals are independent (Shimizu et al., JMLR 2006). And if all noise
variances are equal, no other DAG gives equal ones (Peters and Bühlmann, Biometrika 2014).
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import linalg, special

from dagviz.graphs.dag import Edge
from dagviz.models.covariance import Covariance
from dagviz.solvers.fit import fit

LEVEL = 0.01
MOST_LINGAM_VARIABLES, MOST_LINGAM_ROWS = 12, 5000


class ResidualTest(NamedTuple):
    edge: Edge
    p_value: float
    """That the child's residual is independent of this parent, corrected for all the graph's edges."""
    parent: np.ndarray
    residual: np.ndarray


def residual_tests(centred: np.ndarray, dag: np.ndarray) -> list[ResidualTest]:
    """A test for each edge, the clearest dependence first."""
    found = []
    for child in np.flatnonzero(dag.any(axis=0)).tolist():
        parents = np.flatnonzero(dag[:, child]).tolist()
        rest, strengths = _dependence(centred[:, child], centred[:, parents])
        tests = strengths.shape[0] * int(dag.sum())
        for parent, strength in zip(parents, strengths.max(axis=0), strict=True):
            chance = min(2 * tests * float(special.ndtr(-strength)), 1)
            found.append((strength, ResidualTest((parent, child), chance, centred[:, parent], rest)))
    return [test for _, test in sorted(found, key=lambda entry: -entry[0])]


def _dependence(child: np.ndarray, parents: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The child's residuals, and three z-scores for each parent, in a column.

    They correlate the residual's size with the parent's size and with its value, and the residual's value
    with the parent's size. A residual is the noise less the error of the fitted slopes, so each correlation
    is arranged for that error to cancel.
    """
    values = _standardized(parents.T)
    basis = linalg.orth(values.T, 1e-10)
    rest = child - basis @ (child @ basis)
    # The fit comes closer to rows whose parents are extreme, which would pass for dependence.
    leverage = np.square(basis).sum(axis=1) + 1 / len(child)
    noise = _standardized(rest / np.sqrt(np.maximum(1 - leverage, 1e-8)))
    # Skewed noise lies more often on one side of 0, so a shift changes its mean size. The second term
    # cancels that change.
    noise_size = _standardized(np.abs(noise) - np.sign(noise).mean() * noise)
    sizes = _standardized(np.abs(values))
    # Only the part of a parent's size that is no line in the parents can go with a residual.
    bends = _standardized(sizes - sizes @ basis @ basis.T)
    freedom = len(child) - basis.shape[1] - 1
    with_size = [_z_scores(each, noise_size, len(child)) for each in (sizes, values)]
    return rest, np.array([*with_size, _z_scores(bends, _standardized(rest), freedom)])


def _z_scores(rows: np.ndarray, other: np.ndarray, n: int) -> np.ndarray:
    """Each standardized row's correlation with `other`, as the size of a normal deviate that is as rare.

    A sum of products of skewed numbers is itself skewed, and so taken to follow a gamma law.
    """
    length = len(other)
    z = rows @ other / length * np.sqrt(n)
    skew = np.einsum("ij,ij,ij->i", rows, rows, rows) / length * (other**2 @ other) / length**1.5
    skew = np.maximum(skew * np.sign(z), 1e-3)  # a tail is never taken as lighter than the normal one
    # Wilson and Hilferty's cube root makes a gamma law nearly normal.
    return 6 / skew * (np.cbrt(1 + skew * np.abs(z) / 2) - 1) + skew / 6


def _standardized(rows: np.ndarray) -> np.ndarray:
    """Along the last axis. What varies by no more than rounding becomes 0."""
    rest = rows - rows.mean(axis=-1, keepdims=True)
    spread = rest.std(axis=-1, keepdims=True)
    return rest / np.where(spread > 1e-9 * np.abs(rows).max(axis=-1, keepdims=True), spread, np.inf)


def looks_gaussian(centred: np.ndarray) -> bool:
    """Whether every column has a Gaussian's skewness and kurtosis, allowing for the number of tests.

    These two tests need 20 rows. Jarque and Bera's needs thousands to hold its level.
    """
    from scipy import stats  # slow to import

    scaled = _standardized(centred.T).T
    # Far in its tail, the kurtosis test's p-value is up to three times too small.
    p_values = np.append(stats.skewtest(scaled).pvalue, 3 * stats.kurtosistest(scaled).pvalue)
    return bool(p_values.min() * len(p_values) > LEVEL)


def direct_lingam(centred: np.ndarray, stop: Callable[[], bool] | None = None) -> np.ndarray:
    """Its DAG for the first rows."""
    return fit(centred[:MOST_LINGAM_ROWS], "lingam", stop=stop).weights != 0


def noise_spread(data: Covariance, dag: np.ndarray) -> float:
    """The largest noise variance of the DAG's fit over the smallest: 1 if they are equal."""
    variances = data.regress(dag)[1]
    return float(variances.max() / variances.min())
