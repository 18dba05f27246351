"""The way from Θ to one order's member and back, with every matrix on the way. Plain numpy."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dagviz.equivalence.equivalence_class import EquivalenceClass, regressions_of
from dagviz.models.linear import LinearSEM


class Construction(NamedTuple):
    """permuted = (I − L) D⁻¹ (I − L)ᵀ, where L is `slopes` and D has `residuals` on its diagonal."""

    order: tuple[int, ...]
    precision: np.ndarray
    permuted: np.ndarray
    slopes: np.ndarray
    residuals: np.ndarray
    member: LinearSEM
    filled: np.ndarray
    """The member's edges between variables that the true graph keeps apart or, with no truth, that Θ does."""
    dropped: int
    """How many entries of L a test or a threshold has set to zero."""
    error: float
    """How far the member's Θ is from `precision`, free of units."""

    @property
    def in_order(self) -> tuple[np.ndarray, ...]:
        """The index that permutes a matrix's rows and columns."""
        return np.ix_(self.order, self.order)


def usable_order(saved: object, p: int) -> tuple[int, ...]:
    """`saved` if it orders p variables. Otherwise last to first, which tends to fill edges in."""
    if isinstance(saved, tuple) and all(type(i) is int for i in saved) and sorted(saved) == list(range(p)):
        return saved
    return tuple(reversed(range(p)))


def construct(eq: EquivalenceClass, order: Sequence[int], truth: np.ndarray | None = None) -> Construction:
    data, member = regressions_of(eq).data, eq.member(order)
    factors = EquivalenceClass(data).member(order)
    unitless = np.linalg.inv(data.correlation)
    spread = np.sqrt(np.abs(np.diag(unitless)))
    partial = np.abs(unitless) / np.outer(spread, spread)
    precision = unitless / np.outer(data.scales, data.scales)
    joined = (
        partial >= regressions_of(eq).cutoffs[len(order) - 2]
        if truth is None
        else (truth != 0) | (truth.T != 0)
    )
    return Construction(
        order=tuple(order),
        precision=precision,
        permuted=precision[np.ix_(order, order)],
        slopes=factors.weights[np.ix_(order, order)],
        residuals=factors.noise_variances[list(order)],
        member=member,
        filled=(member.weights != 0) & ~joined,
        dropped=int(((factors.weights != 0) & (member.weights == 0)).sum()),
        error=_precision_error(member, data.matrix),
    )


def _precision_error(member: LinearSEM, covariance: np.ndarray) -> float:
    """How far the member's Θ is from the inverse of `covariance`: the largest error, free of units."""
    scales = np.outer(*[np.sqrt(np.diag(covariance))] * 2)
    target = np.linalg.inv(covariance / scales)
    return float(
        (np.abs(member.precision() * scales - target) / np.outer(*[np.sqrt(np.diag(target))] * 2)).max()
    )
