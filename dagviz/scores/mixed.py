"""The mixed model's score: a category becomes its indicators, less one, and all is taken as Gaussian.

This is the degenerate Gaussian score of Andrews, Ramsey and Cooper, "Learning High-dimensional Directed
Acyclic Graphs with Mixed Data-types" (2019). Each variable's block is whitened, so that neither units nor
the indicator that was left out can matter.
"""

import math
from itertools import combinations

import numpy as np

from dagviz.errors import InputError, quoted
from dagviz.graphs.dag import bits
from dagviz.jit import kernel
from dagviz.models.moments import centred
from dagviz.models.table import Table
from dagviz.scores.by_parameter import dense_codes
from dagviz.scores.joint import JointScore

_ROUNDING = 1e-10
_MOST_COLUMNS = 2000
_VALUES_AT_ONCE = 4_000_000


class MixedScore(JointScore):
    """An edge has as many parameters as the product of its two blocks' sizes.

    A misfit is measured from that of the variable with no parents. Indicators get one row's worth of
    noise, since one category may decide another, and the likelihood then has no bound.
    """

    def __init__(self, table: Table, price: float):
        super().__init__(table, price)
        self._codes = {j: codes for j in range(len(self.names)) if (codes := _codes(table, j)) is not None}
        self._sizes = [int(self._codes[j].max()) if j in self._codes else 1 for j in range(len(self.names))]
        self._starts = np.cumsum([0, *self._sizes])
        self._check_width()
        self._shares = [float(rows.mean()) for rows in self.row_sets]
        self._matrices = [self._whitened(table, rows) for rows in self.row_sets]

    def _check_width(self) -> None:
        width, rows = self._starts[-1], min(int(rows.sum()) for rows in self.row_sets)
        if self._codes and width >= min(rows, _MOST_COLUMNS):
            widest = max(self._codes, key=self._sizes.__getitem__)
            room = f"too many for {rows:,} rows" if width >= rows else "more than the mixed model takes"
            raise InputError(
                f"A category needs a column for each level but one, so these variables need {width:,} "
                f"columns: {room}. Column {quoted([self.names[widest]])} has the most levels, "
                f"{self._sizes[widest] + 1}. Merge some of them, or leave it out."
            )

    def _whitened(self, table: Table, rows: np.ndarray) -> np.ndarray:
        """The covariance of all blocks in those rows, with an identity matrix for each block by itself."""
        matrix, n = self._covariance(table, np.flatnonzero(rows)), rows.sum()
        whitening, noise = np.zeros_like(matrix), np.ones(len(matrix))
        for j in range(len(self.names)):
            block = self._block(j)
            variances, axes = np.linalg.eigh(matrix[block, block])
            # A level that these rows lack stays as a direction that is unrelated to all others.
            whitening[block, block] = axes / np.sqrt(np.where(variances > _ROUNDING, variances, np.inf))
            noise[block] = math.sqrt(n / (n + 1)) if j in self._codes else 1
        whitening *= noise
        matrix = whitening.T @ matrix @ whitening
        np.fill_diagonal(matrix, 1)
        return matrix

    def _covariance(self, table: Table, rows: np.ndarray) -> np.ndarray:
        numbers = [j for j in range(len(self.names)) if j not in self._codes]
        values = table.values[:, numbers][rows]
        if numbers:  # The covariance refuses constant and collinear columns.
            values = centred(values) / Table(values, tuple(self.names[j] for j in numbers)).covariance.scales
        width = self._starts[-1]
        products, sums, step = np.zeros((width, width)), np.zeros(width), _VALUES_AT_ONCE // width
        for first in range(0, len(rows), step):
            some = rows[first : first + step]
            wide = np.empty((len(some), width))
            wide[:, self._starts[numbers]] = values[first : first + step]
            for j, codes in self._codes.items():
                wide[:, self._block(j)] = codes[some, None] == np.arange(self._sizes[j])
            products, sums = products + wide.T @ wide, sums + wide.sum(axis=0)
        return products / len(rows) - np.outer(sums, sums) / len(rows) ** 2

    def _block(self, node: int) -> slice:
        return slice(self._starts[node], self._starts[node + 1])

    def parameters(self, node: int, parents: int) -> int:
        return self._sizes[node] * sum(self._sizes[i] for i in bits(parents))

    def joint_parameters(self, members: np.ndarray) -> np.ndarray:
        return ((members @ self._sizes) ** 2 - members @ np.square(self._sizes)) / 2

    def joint_misfits(self, base: int, members: np.ndarray) -> np.ndarray:
        return self._shares[base] * _half_log_determinants(self._matrices[base], self._starts, members)

    def _pair_misfits(self) -> np.ndarray:
        squares = sum(np.square(matrix).sum(axis=0) - 1 for matrix in self._matrices)
        return -np.add.reduceat(squares, self._starts[:-1])

    def twins(self) -> list[tuple[str, str]]:
        """The pairs of categories in which some levels of one fill just the rows of some of the other's."""
        matrix, n = self._matrices[0], self.row_sets[0].sum()
        return [
            (self.names[i], self.names[j])
            for i, j in combinations(self._codes, 2)
            if np.linalg.norm(matrix[self._block(i), self._block(j)], 2) > n / (n + 1) - _ROUNDING
        ]


def _codes(table: Table, node: int) -> np.ndarray | None:
    """None for a number. One with two values is a category, so that writing it in words changes nothing."""
    column = table.values[:, node]
    if table.names[node] in table.levels:
        return dense_codes(column)
    high = column == column.max()
    return high.astype(np.intp) if (high | (column == column.min())).all() else None


@kernel
def _half_log_determinants(matrix: np.ndarray, starts: np.ndarray, members: np.ndarray) -> np.ndarray:
    """Of the block of each row's variables, by Cholesky's factorisation."""
    found, chosen = np.empty(len(members)), np.empty(len(matrix), np.int64)
    for which in range(len(members)):
        size = 0
        for node in range(members.shape[1]):
            if members[which, node]:
                for column in range(starts[node], starts[node + 1]):
                    chosen[size], size = column, size + 1
        factor, total = np.empty((size, size)), 0.0
        for a in range(size):
            for b in range(a + 1):
                rest = matrix[chosen[a], chosen[b]]
                for c in range(b):
                    rest -= factor[a, c] * factor[b, c]
                factor[a, b] = math.sqrt(max(rest, 1e-16)) if a == b else rest / factor[b, b]
            total += math.log(factor[a, a])
        found[which] = total
    return found
