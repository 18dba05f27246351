"""Are two categories independent within each group of rows? A G² test that also holds for sparse tables.

With small counts G² does not follow χ² on the usual degrees of freedom: its mean may be far above or below
them. Given each table's margins, a cell's count is hypergeometric, so the true mean can be summed exactly.
G² is compared with a χ² that is moved to that mean, and spread at least as widely as the cells allow.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

# A cell that expects more rows than the first has its limiting mean. Any other stays under the second.
_DENSE, _MOST_IN_SPARSE = 20, 60


class Dependence(NamedTuple):
    strength: float
    """From 0 to 1. Between two numbers, it is the size of their partial correlation."""
    p_value: float


def strength_of(deviance: float, rows: int) -> float:
    """The correlation at which two Gaussian variables would have this likelihood ratio."""
    return float(np.sqrt(-np.expm1(-max(deviance, 0) / max(rows, 1))))


def groups_of(columns: Sequence[np.ndarray], rows: int) -> np.ndarray:
    """A code 0, 1, … for each combination of these codes that occurs."""
    groups = np.zeros(rows, dtype=int)
    for codes in columns:
        groups = np.unique(groups * (codes.max() + 1) + codes, return_inverse=True)[1]
    return groups


def count_test(first: np.ndarray, second: np.ndarray, groups: np.ndarray) -> Dependence:
    """All three are codes 0, 1, … for each row."""
    shape = groups.max() + 1, first.max() + 1, second.max() + 1
    cells = np.ravel_multi_index((groups, first, second), shape)
    counts = np.bincount(cells, minlength=int(np.prod(shape))).reshape(shape)
    across, down = counts.sum(axis=2), counts.sum(axis=1)
    freedoms = (np.count_nonzero(across, axis=1) - 1) * (np.count_nonzero(down, axis=1) - 1)
    if not (used := freedoms > 0).any():
        return Dependence(0.0, 1.0)
    counts, across, down, nominal = counts[used], across[used], down[used], freedoms[used].sum()
    group, i, j = np.nonzero((across > 0)[:, :, None] & (down > 0)[:, None, :])
    totals, seen = across.sum(axis=1), counts[group, i, j]
    margins = totals[group], across[group, i], down[group, j]
    mean, variance = _moments(*margins)
    excess = _deviances(seen, margins[1] * margins[2] / margins[0]).sum() - mean
    freedom = np.clip(max(mean, variance / 2), 1, nominal)
    tail = special.chdtrc(freedom, max(freedom + excess / max(mean / nominal, 1), 0))
    # No p-value is below the chance of the very tables that were seen, as when two rare levels coincide.
    logs = [special.gammaln(each + 1).sum() for each in (across, down, totals, seen)]
    exact = np.exp(min(logs[0] + logs[1] - logs[2] - logs[3], 0))
    return Dependence(strength_of(excess, len(first)), float(max(tail, exact)))


def _deviances(counts: np.ndarray, expected: np.ndarray) -> np.ndarray:
    return 2 * special.kl_div(counts, expected)


def _moments(total: np.ndarray, across: np.ndarray, down: np.ndarray) -> tuple[float, float]:
    """The sums of the means and of the variances of the cells' shares of G², given each cell's margins."""
    dense = across * down > _DENSE * total
    limit = ((1 - across / total) * (1 - down / total) * total / (total - 1))[dense].sum()
    margins, repeats = np.unique(np.array([total, across, down])[:, ~dense], axis=1, return_counts=True)
    (n, a, b), counts = margins[:, :, None], np.arange(_MOST_IN_SPARSE)
    # A count that cannot occur meets a pole of the gamma function, and so gets no chance.
    logs = -sum(special.gammaln(each + 1) for each in (counts, a - counts, b - counts, n - a - b + counts))
    chances, deviances = special.softmax(logs, axis=1), _deviances(counts, a * b / n)
    means = (chances * deviances).sum(axis=1)
    variances = (chances * deviances**2).sum(axis=1) - means**2
    return float(limit + repeats @ means), float(2 * limit + repeats @ variances)
