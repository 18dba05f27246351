"""The covariance of rows that have blanks, or that are adjusted for categories.

The model is X = Zβ + E, with E ~ 𝒩(0, Σ) and Z the indicators of the categories' levels. With no blanks,
Σ is that of the least-squares residuals. With blanks, it is found by EM, in `em.py`.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from dagviz.errors import InputError, quoted
from dagviz.models.covariance import Covariance
from dagviz.models.em import gram, maximise
from dagviz.models.em_covariance import EMCovariance, SeenCells
from dagviz.stopping import checkpoint, row_slices
from dagviz.words import count

MAX_LEVELS = 1000
_FEWEST_SHARED_ROWS = 3


def centred(values: np.ndarray) -> np.ndarray:
    """Each column less its mean. Beside a huge mean, a second pass removes the first one's rounding."""
    rest = values - (means := values.mean(axis=0))
    if (far := np.abs(means) > 1e5 * np.abs(rest[:8]).max(axis=0)).any():
        rest[:, far] -= rest[:, far].mean(axis=0)
    return rest


def centred_around_blanks(values: np.ndarray) -> np.ndarray:
    """As `centred`, by the mean of the cells that are not NaN."""
    for _ in range(2):
        values = values - _means_around_blanks(values, 1)
    return values


def _means_around_blanks(values: np.ndarray, power: int) -> np.ndarray:
    sums, counts = np.zeros((2, values.shape[1]))
    for rows in row_slices(len(values), 200 * values.shape[1]):
        sums += np.nansum(values[rows] ** power, axis=0)
        counts += (~np.isnan(values[rows])).sum(axis=0)
    return sums / counts


class Adjustment:
    """Least squares on the indicators of some categories' levels. With none, it only centres."""

    def __init__(self, categories: Sequence[np.ndarray]):
        self.degrees, self._indicators = 0, None
        if not categories:
            return
        from scipy import linalg, sparse

        codes = [_codes(labels) for labels in categories]
        if (levels := sum(code.max() + 1 for code in codes)) > MAX_LEVELS:
            raise InputError(
                f"adjust_for takes at most {MAX_LEVELS:,} levels, and there are {levels:,}. Each different "
                "label is a level, so adjust for a column of groups, and not for an ID or a measurement."
            )
        ones, rows = np.ones(len(codes[0])), np.arange(len(codes[0]))
        self._indicators = sparse.hstack([sparse.csr_array((ones, (rows, code))) for code in codes]).tocsr()
        crossed = (self._indicators.T @ self._indicators).toarray()
        self._inverse, rank = linalg.pinvh(crossed, rtol=1e-11, return_rank=True)
        self.degrees, self._finest = int(rank) - 1, max(codes, key=np.max)

    def groups(self, rows: int) -> list[np.ndarray]:
        """The rows in each level of the category that has most levels."""
        if self._indicators is None:
            return [np.arange(rows)]
        return np.split(np.argsort(self._finest), np.bincount(self._finest).cumsum()[:-1])

    def residuals(self, values: np.ndarray) -> np.ndarray:
        rest = centred(values)
        if self._indicators is None:
            return rest
        checkpoint()
        return rest - self._indicators @ (self._inverse @ (self._indicators.T @ rest))


def _codes(labels: np.ndarray) -> np.ndarray:
    """Each label's place among the distinct ones. Sorting text is slow, so it goes in pieces."""
    levels = np.unique(np.concatenate([np.unique(labels[rows]) for rows in row_slices(len(labels), 5000)]))
    return np.concatenate([np.searchsorted(levels, labels[rows]) for rows in row_slices(len(labels), 5000)])


class Estimate(NamedTuple):
    matrix: np.ndarray
    n: int
    """The number of complete, unadjusted rows that it is worth."""
    ridged: bool
    cells: SeenCells | None
    """After EM, what its standard errors need."""

    def covariance(self, names: Sequence[str]) -> Covariance:
        if self.cells is None:
            return Covariance(self.matrix, self.n, names)
        return EMCovariance(self.matrix, self.n, names, self.cells)


def estimate(rest: np.ndarray, names: Sequence[str], categories: Mapping[str, np.ndarray]) -> Estimate:
    """From centred rows, with NaN for blanks, adjusted for all of `categories`."""
    (rows, p), blank, adjustment = rest.shape, np.isnan(rest), Adjustment(list(categories.values()))
    adjusting = f"adjusting for {quoted(categories)}"
    n = (_effective_rows(blank, names) if blank.any() else rows) - adjustment.degrees
    if n <= p:
        causes = " and ".join((["the blanks"] if blank.any() else []) + ([adjusting] if categories else []))
        raise InputError(
            f"Because of {causes}, the {rows:,} rows count as n = {max(n, 0)}, too few for p = {p} "
            "variables. Use fewer columns, or fuller ones, or categories with fewer levels."
        )
    scales = np.sqrt(_means_around_blanks(rest, 2))
    if not (np.isfinite(scales) & (scales > 0)).all():
        raise InputError("The columns' variances are too large or small to compute. Rescale them.")
    if blank.any():
        completion = maximise(rest / scales, names, adjustment.residuals, adjustment.degrees)
        matrix, ridged = completion.covariance, bool(completion.prior_rows)
        cells = SeenCells(completion, blank, adjustment.groups(rows), adjustment.degrees)
    else:
        errors = adjustment.residuals(rest / scales)
        matrix, ridged, cells = errors.T @ errors / rows, False, None
    if flat := [names[j] for j in np.flatnonzero(np.diag(matrix) < 1e-13).tolist()]:
        raise InputError(f"Column {quoted(flat, p)} is constant after {adjusting}. Leave it out.")
    matrix = matrix * np.outer(scales, scales) * rows / (rows - adjustment.degrees)
    return Estimate(matrix, n, ridged, cells)


def _effective_rows(blank: np.ndarray, names: Sequence[str]) -> int:
    """How many complete rows these are taken to be worth. Refuses pairs that hardly meet.

    A test of an edge involves about four variables, hence n·(share of cells seen)⁴. Blanks that gather in a
    few columns cost more, so it is never more than the rows that any pair shares. Nor is it ever
    less than the rows that are complete.
    """
    shared = gram(seen := ~blank)
    if shared.min() < _FEWEST_SHARED_ROWS:
        i, j = divmod(int(shared.argmin()), len(shared))
        raise InputError(
            f"{quoted(dict.fromkeys([names[i], names[j]]))} have values together in "
            f"{count(int(shared[i, j]), 'row')}, too few for EM to estimate their covariance. Leave one of "
            "them out."
        )
    return int(max(min(len(blank) * seen.mean() ** 4, shared.min()), seen.all(axis=1).sum()))


def storage_error(values: np.ndarray) -> np.ndarray:
    """For each column, about how far its values were rounded: as float32s if they all are such numbers."""
    some = np.nan_to_num(spaced) if np.isnan(spaced := values[:: 1 + len(values) // 32]).any() else spaced
    with np.errstate(over="ignore"):
        single = (some == some.astype(np.float32)).all(axis=0)
        for j in np.flatnonzero(single):
            column = values[~np.isnan(values[:, j]), j]
            exact = (column % 1 == 0).all() and np.abs(column).max() < 2**24
            single[j] = not exact and (column == column.astype(np.float32)).all()
    return np.abs(some).mean(axis=0) * np.where(single, 2.0**-23, 2.0**-52)
