"""The edge-count score as a local score, with a fast way to the cost of every parent set."""

import math
from collections.abc import Iterator
from typing import final

import numpy as np

from dagviz.graphs.constraints import Constraints
from dagviz.graphs.dag import bits, to_parents
from dagviz.graphs.subsets import lowest, size_of, subset_at
from dagviz.jit import kernel
from dagviz.models.covariance import Covariance
from dagviz.scores.local import LocalScore


@final
class GaussianScore(LocalScore):
    """½ log of the share of its variance that a variable's regression leaves, plus a price for each parent.

    After experiments, a variable is regressed only on the rows that did not set it, and its misfit is
    weighed by their share of all rows. The searches have compiled paths for just this class, which would
    ignore a subclass's `cost`.
    """

    def __init__(self, data: Covariance, price: float):
        super().__init__(data.names, price)
        self.data, groups = data, data.groups()
        self.correlations = [base.correlation for base, _, _ in groups]
        """One matrix for each set of rows."""
        self.bases = np.argmax([nodes for _, _, nodes in groups], axis=0)
        """Which of them each variable reads."""
        self.row_shares = np.array([share for _, share, _ in groups])[self.bases]

    def cost(self, node: int, parents: int) -> float:
        correlation, chosen = self.correlations[self.bases[node]], list(bits(parents))
        shared = correlation[chosen, node]
        left = 1 - shared @ np.linalg.solve(correlation[np.ix_(chosen, chosen)], shared)
        return float(self.row_shares[node] * math.log(max(left, 1e-16)) / 2 + self.price * len(chosen))

    def tie_order(self) -> np.ndarray:
        """The most correlated first, which depends neither on units nor on the order of the columns."""
        return np.argsort(-np.square(self.data.correlation).sum(axis=0).round(9), kind="stable")

    def fill(self, table: np.ndarray, order: np.ndarray, constraints: Constraints) -> Iterator[float]:
        """It adds to what the table holds."""
        block = order[:, None], order
        barred, required = to_parents(~constraints.allowed[block]), to_parents(constraints.required[block])
        halves, latest = np.zeros(1 << len(order)), None
        for j, base in enumerate(self.bases[order].tolist()):
            yield j / len(order)
            if base != latest:
                _half_log_determinants(stack_of(self.correlations[latest := base], order), halves)
                halves *= self.row_shares[order[j]]
            _add_fits(table[j], j, halves, self.price, barred[j], required[j])


def stack_of(matrix: np.ndarray, order: np.ndarray) -> np.ndarray:
    """The matrix in that order, with room for what is left of it after each number of parents."""
    return np.repeat(matrix[order[:, None], order][None], len(matrix) + 1, axis=0)


@kernel
def _half_log_determinants(stack: np.ndarray, halves: np.ndarray) -> None:
    """½ log det of each set's block of stack[0]. Then ½ log r(j | S) = halves[S ∪ j] − halves[S].

    Sets grow only by lower indices, so just the block above each pivot needs updating.
    """
    for subset in range(1, len(halves)):
        size, k = size_of(subset), lowest(subset)
        pivot = max(stack[size - 1, k, k], 1e-16)
        halves[subset] = halves[subset ^ (1 << k)] + math.log(pivot) / 2
        for i in range(k):
            factor = stack[size - 1, k, i] / pivot
            for j in range(i + 1):
                stack[size, i, j] = stack[size - 1, i, j] - factor * stack[size - 1, k, j]


@kernel
def _add_fits(row: np.ndarray, j: int, halves: np.ndarray, price: float, barred: int, required: int) -> None:
    """Add ½ log r and a price for each parent. Sets that break a constraint cost infinity."""
    for column in range(len(row)):
        family = subset_at(column, j)
        row[column] += halves[family | 1 << j] - halves[family] + price * size_of(family)
        if family & barred or required & ~family:
            row[column] = np.inf
