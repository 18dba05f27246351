"""How sharply the cells that were seen determine the covariance of a few columns.

The observed information is the curvature of the log-likelihood at EM's estimate, and its inverse is the
estimate's sampling covariance. Unlike the expected information, it stays right when blanks depend on other
columns (Kenward and Molenberghs, Statistical Science 1998).

For a row with errors e, let A be the inverse of Σ's block of seen cells, padded with zeros, and u = Ae.
When Σ moves by D and the mean by δ, that row's curvature is

    tr((uuᵀ − A/2) D A D) + 2 δᵀA D u + δᵀA δ.

The means are estimated too, so their part is eliminated. All is computed in coordinates in which Σ = I,
where one complete row has the information I, and nearly collinear columns lose no digits.
"""

from collections.abc import Sequence

import numpy as np

from dagviz.stopping import checkpoint, row_slices


class Information:
    """Of `errors`, with NaN for blanks, about their `covariance`. Each group of rows has its own mean."""

    def __init__(
        self, covariance: np.ndarray, errors: np.ndarray, groups: Sequence[np.ndarray], prior_rows: int
    ):
        size = len(covariance)
        self._covariance, self._root = covariance, np.linalg.cholesky(covariance)
        # A parameter for each pair of columns.
        self._first, self._second = np.triu_indices(size)
        self._lengths = np.where(self._first == self._second, 0.5**0.5, 1)
        inverse_root, identity = np.linalg.inv(self._root), np.eye(size)
        # The ridge prior counts as a complete row, whose columns have their variances and no correlation.
        prior = (inverse_root * np.diag(covariance)) @ inverse_root.T
        products = prior_rows * np.outer(self._pairs(prior - identity / 2), self._pairs(identity))
        lost = np.zeros_like(products)
        codes = _pattern_codes(errors)
        for group in groups:
            rows = group[np.argsort(codes[group])]
            of_mean, shared = np.zeros((size, size)), np.zeros((size, size, size))
            for part in row_slices(len(rows), size**4 + 2000 * size**2):
                inverses, counts, sums, squares = self._by_pattern(errors[rows[part]], codes[rows[part]])
                weighted = counts[:, None, None] * inverses
                products += self._pairs(squares - weighted / 2).T @ self._pairs(inverses)
                of_mean += weighted.sum(axis=0)
                shared += np.tensordot(inverses, sums, (0, 0))
            cross = self._lengths * self._pairs(shared + shared.transpose(0, 2, 1))
            lost += cross.T @ np.linalg.pinv(of_mean, 1e-10, hermitian=True) @ cross
        checkpoint()
        sizes, axes = np.linalg.eigh(self._curvature(products) - lost)
        # For a few columns alone, the whole table's estimate is only near a maximum, and may be a saddle.
        self._whitening = axes / np.sqrt(np.maximum(np.abs(sizes), 1))
        self._pull = prior_rows * self._lengths * self._pairs(prior - identity) @ self._whitening

    def gradient(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """Of leftᵀ Σ right. Its squared length, over n, is the variance that n complete rows would leave."""
        product = np.outer(left @ self._root, right @ self._root)
        return self._lengths * self._pairs(product + product.T)

    def variance(self, gradient: np.ndarray) -> float:
        return float(np.square(gradient @ self._whitening).sum())

    def rows_behind(self, weights: np.ndarray) -> float:
        """How many complete rows would give the variance of this weighted sum of columns as precisely."""
        gradient = self.gradient(weights, weights)
        return float(gradient @ gradient / self.variance(gradient))

    def bias(self, gradient: np.ndarray) -> float:
        """How far the ridge prior has moved the estimate, to first order."""
        return float(gradient @ self._whitening @ self._pull)

    def _pairs(self, matrices: np.ndarray) -> np.ndarray:
        return matrices[..., self._first, self._second]

    def _by_pattern(
        self, errors: np.ndarray, codes: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """For each pattern in these sorted rows: its A, its number of rows, and their sums of u and uuᵀ."""
        _, starts, counts = np.unique(codes, return_index=True, return_counts=True)
        patterns, size = ~np.isnan(errors[starts]), errors.shape[1]
        blocks = np.where(patterns[:, :, None] & patterns[:, None, :], self._covariance, np.eye(size))
        roots = patterns[:, :, None] * self._root
        solved = np.linalg.solve(blocks, roots)
        u = np.einsum("ri,rij->rj", np.nan_to_num(errors), solved.repeat(counts, axis=0))
        squares = np.add.reduceat(u[:, :, None] * u[:, None, :], starts)
        return roots.transpose(0, 2, 1) @ solved, counts, np.add.reduceat(u, starts), squares

    def _curvature(self, products: np.ndarray) -> np.ndarray:
        """Σ tr(B D A D) as a matrix over the parameters of D, from the sums of each B[a, b] A[c, d]."""
        place = np.zeros(self._root.shape, int)
        place[self._first, self._second] = place[self._second, self._first] = np.arange(len(products))
        ends = (self._first, self._second), (self._second, self._first)
        terms = (products[place[a][:, c], place[b][:, d]] for a, b in ends for c, d in ends)
        return sum(terms) * np.outer(self._lengths, self._lengths)


def _pattern_codes(errors: np.ndarray) -> np.ndarray:
    """A number for each row, with a bit for each blank."""
    bits = 1 << np.arange(errors.shape[1], dtype=np.int64)
    return np.concatenate(
        [np.isnan(errors[rows]) @ bits for rows in row_slices(len(errors), 100 * len(bits))]
    )
