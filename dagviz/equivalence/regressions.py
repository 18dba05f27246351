"""Regress each variable on those before it, and decide which weights are zero. Plain numpy.

Decisions are made on partial correlations, which have no units.
"""

from statistics import NormalDist
from typing import TYPE_CHECKING

import numpy as np

from dagviz.errors import MAX_SUBSET_VARIABLES, InputError, check_number, check_size
from dagviz.graphs.dag import Parents, from_parents
from dagviz.lazy import cached_property
from dagviz.models.covariance import Covariance
from dagviz.models.linear import LinearSEM

if TYPE_CHECKING:
    from dagviz.equivalence.tables import SubsetTables

VANISHING = 1e-9
"""A partial correlation below this is rounding error."""


def zero_cutoffs(data: Covariance, alpha: float | None, threshold: float | None) -> np.ndarray:
    """Entry k: the |partial correlation| given k other variables below which a weight is zero."""
    given = np.arange(len(data.names))
    if alpha is not None and threshold is not None:
        raise InputError("Give alpha or threshold, not both: each decides the zeros by itself.")
    if alpha is None:
        level = 0.0 if threshold is None else check_number(threshold, "The threshold", 0, 1)
        return np.full(len(given), max(level, VANISHING))
    if not 1e-300 < check_number(alpha, "The level alpha") < 1:
        raise InputError(f"The level alpha must lie strictly between 0 and 1, not {alpha:g}.")
    if data.n is None:
        raise InputError("A Fisher-z test at level alpha needs the sample size n.")
    # With no degrees of freedom left the test rejects nothing, and the cutoff becomes 1.
    freedom = np.maximum(float(data.n) - given - 3, 1e-300)
    return np.maximum(np.tanh(-NormalDist().inv_cdf(alpha / 2) / np.sqrt(freedom)), VANISHING)


class Regressions:
    """Of every variable on every set of others, with the `zero_cutoffs` that make a weight zero."""

    def __init__(self, data: Covariance, cutoffs: np.ndarray):
        self.data, self.cutoffs = data, cutoffs

    def along(self, orders: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The weights (orders × p × p) and noise variances (orders × p) of each order's member."""
        return _regress_along(self.data, self.cutoffs, orders)

    def refit(self, parents: Parents) -> LinearSEM:
        return LinearSEM(*self.data.regress(from_parents(parents)), self.data.names)

    @cached_property
    def tables(self) -> "SubsetTables":
        check_size(len(self.data.names), MAX_SUBSET_VARIABLES, "Searching all orders")
        # Imported here, so that a single member does not wait for numba.
        from dagviz.equivalence.tables import SubsetTables

        return SubsetTables(self.data, self.cutoffs, VANISHING)

    @cached_property
    def warning(self) -> str | None:
        spectrum = np.linalg.eigvalsh(self.data.correlation)
        epsilon = np.finfo(float).eps
        least = max(spectrum[0], epsilon * spectrum[-1])
        # Rounding moves a partial correlation by a few times this ratio.
        if 5 * epsilon / least < self.cutoffs.min():
            return None
        return (
            "Members may show edges that are only rounding error, or lack real ones. Some variables almost "
            "determine others, so the covariance is ill-conditioned: its correlations have a condition "
            f"number of {spectrum[-1] / least:.0e}."
        )

    @property
    def zeros_are_exact(self) -> bool:
        """Whether zeros are true independences, so that E_min is made of whole Markov classes."""
        return bool(self.cutoffs.max() <= VANISHING) and self.warning is None


def _regress_along(
    data: Covariance, cutoffs: np.ndarray, orders: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    count, p = orders.shape
    correlation = data.correlation[orders[:, :, None], orders[:, None, :]]
    try:
        whitening = np.tril(np.linalg.inv(np.linalg.cholesky(correlation)))
    except np.linalg.LinAlgError:
        raise InputError(
            "This order gives no member: some variable is almost exactly a weighted sum of others, so the "
            "covariance matrix is singular to within rounding."
        ) from None
    # Row j is variable j's regression, and the rows up to j sum to the precision of those variables.
    squares, pivots = whitening**2, np.diagonal(whitening, axis1=1, axis2=2)
    earlier = np.tri(p, k=-1, dtype=bool)
    bar = np.roll(cutoffs, 1)[:, None] ** 2
    kept = earlier & (squares >= bar * np.cumsum(squares, axis=1))
    slopes, residuals = np.where(kept, -whitening / pivots[:, :, None], 0), pivots**-2
    if cutoffs.max() > VANISHING:
        _refit(correlation, kept, slopes, residuals)
    rows, places = np.arange(count)[:, None], np.argsort(orders, axis=1)
    weights = slopes[rows[:, :, None], places[:, None, :], places[:, :, None]]
    return weights * (data.scales / data.scales[:, None]), residuals[rows, places] * data.scales**2


def _refit(correlation: np.ndarray, kept: np.ndarray, slopes: np.ndarray, residuals: np.ndarray) -> None:
    """Least squares on the surviving parents, in place, for all families of one size at a time."""
    sizes = kept.sum(axis=2)
    pruned = sizes < np.arange(sizes.shape[1])
    for size in np.unique(sizes[pruned]):
        rows, children = np.nonzero(pruned & (sizes == size))
        parents = kept[rows, children].nonzero()[1].reshape(len(rows), size)
        family = np.column_stack([parents, children])
        precision = np.linalg.inv(correlation[rows[:, None, None], family[:, :, None], family[:, None, :]])
        shared, own = precision[:, -1, :-1], precision[:, -1, -1:]
        # A survivor's weight may vanish once the others are gone; it is then no edge.
        real = shared**2 >= VANISHING**2 * own * np.diagonal(precision, axis1=1, axis2=2)[:, :-1]
        slopes[rows[:, None], children[:, None], parents] = np.where(real, -shared / own, 0)
        residuals[rows, children] = 1 / own[:, 0]
