"""EM: the most likely covariance of rows that have blanks.

The model is X = Zβ + E, with E ~ 𝒩(0, Σ) and Z the indicators of the categories' levels. EM repeats two
steps. Give each blank its mean and covariance conditional on the rest of its row. Then fit β to the filled
rows, and Σ to their residuals plus those covariances. No step lowers the likelihood.

The first step inverts one block for each row: that of its blanks m, or that of its seen cells o, whichever
is smaller. With K = Σ⁻¹, the blanks' mean is −K_mm⁻¹ K_mo e_o, which is also Σ_mo Σ_oo⁻¹ e_o. Their
covariance is K_mm⁻¹, which is also Σ_mm − Σ_mo Σ_oo⁻¹ Σ_om.

With hardly any complete rows the likelihood has no maximum, and Σ may collapse onto the plane through them.
EM then starts again with a ridge prior: one more row's worth of independence (Schafer 1997).

After Dempster, Laird and Rubin, "Maximum Likelihood from Incomplete Data via the EM Algorithm" (1977).
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from dagviz.errors import InputError, quoted
from dagviz.models.covariance import collinearity
from dagviz.stopping import checkpoint, row_slices

# Each attempt's prior, in rows, and its most steps.
_ATTEMPTS = ((0, 400), (1, 2000))
_TOLERANCE = 1e-6
# The steps invert Σ, so their own rounding reaches a variance this small.
_SINGULAR = 1e-8


class Solution(NamedTuple):
    covariance: np.ndarray
    errors: np.ndarray
    """Each row less its fitted mean. A blank holds what the rest of its row predicts."""
    prior_rows: int


def maximise(
    scores: np.ndarray, names: Sequence[str], residuals: Callable[[np.ndarray], np.ndarray], degrees: int
) -> Solution:
    """From standardized rows with NaN for blanks.

    `residuals` takes Zβ out of filled rows, at the cost of `degrees` degrees of freedom beyond the mean's.
    """
    blank = np.isnan(scores)
    for prior_rows, most_steps in _ATTEMPTS:
        last = np.eye(len(names))
        for solution in islice(_steps(scores, residuals, prior_rows), most_steps):
            covariance = solution.covariance
            sizes, axes = np.linalg.eigh(covariance)
            if sizes[0] < _SINGULAR:
                involved = scores[:, np.abs(axes[:, 0]) > 1e-3]
                # Fewer rows than that lie on a plane whatever they hold.
                if prior_rows or _has_distinct_rows(involved, involved.shape[1] + degrees + 1):
                    raise InputError(
                        collinearity(covariance, names, np.full(len(names), 10 * _SINGULAR**0.5))
                    )
                break
            # Measured along Σ's own axes, so that a variance that is still collapsing counts as change.
            whitening = axes / np.sqrt(sizes)
            if np.abs(whitening.T @ (covariance - last) @ whitening).max() < max(
                _TOLERANCE, 1e-11 / sizes[0]
            ):
                return solution
            last = covariance
    emptiest = [names[j] for j in np.argsort(-blank.sum(axis=0), kind="stable")[:3] if blank[:, j].any()]
    raise InputError(
        "EM did not settle: the blanks leave too little to tell how the columns vary together. "
        f"Leave out some of the emptiest, {quoted(emptiest)}."
    )


def _has_distinct_rows(values: np.ndarray, wanted: int) -> bool:
    """Whether at least that many rows are complete, and differ from each other."""
    found: set[tuple[float, ...]] = set()
    for rows in row_slices(len(values), 1000 * values.shape[1]):
        found.update(map(tuple, values[rows][~np.isnan(values[rows]).any(axis=1)].tolist()))
        if len(found) >= wanted:
            return True
    return False


class _Batch(NamedTuple):
    """Rows with the same number of blanks, to be solved at once."""

    rows: np.ndarray
    cells: np.ndarray
    """In those rows, the places of the blanks, or of the seen cells if there are fewer of them."""
    columns: np.ndarray
    """The same cells' columns, a row for each row."""
    by_seen: bool


def _batches(blank: np.ndarray) -> Iterator[_Batch]:
    counts, p = blank.sum(axis=1), blank.shape[1]
    for blanks in np.flatnonzero(np.bincount(counts)[1:]) + 1:
        alike, size = np.flatnonzero(counts == blanks), int(min(blanks, p - blanks))
        for part in row_slices(len(alike), 5 * size**3 + p**2 + 300 * p):
            cells = np.flatnonzero(blank[alike[part]] == (size == blanks))
            yield _Batch(alike[part], cells, (cells % p).reshape(len(alike[part]), size), size < blanks)


def _steps(
    scores: np.ndarray, residuals: Callable[[np.ndarray], np.ndarray], prior_rows: int
) -> Iterator[Solution]:
    (n, p), blank = scores.shape, np.isnan(scores)
    batches = list(_batches(blank))
    errors, covariance = residuals(np.where(blank, 0, scores)), np.eye(p)
    while True:
        spread = _fill(errors, covariance, batches)
        checkpoint()
        errors = residuals(errors)
        scatter = gram(errors) + spread
        covariance = (scatter + scatter.T) / (2 * (n + prior_rows))
        np.fill_diagonal(covariance, np.diag(scatter) / n)
        yield Solution(covariance, errors, prior_rows)


def _fill(errors: np.ndarray, covariance: np.ndarray, batches: list[_Batch]) -> np.ndarray:
    """Puts each blank's conditional mean into `errors`, and returns the sum of the rows' covariances."""
    from dagviz.models.block_inverses import solve_blocks  # here, so that the first page needs no numba

    precision = np.linalg.inv(covariance)
    of_blanks, of_seen = np.zeros((2, *covariance.shape))
    for rows, cells, columns, by_seen in batches:
        checkpoint()
        own = errors[rows]
        if by_seen:
            seen, weights = own.take(cells), np.zeros_like(own)
            weights.put(cells, solve_blocks(covariance, columns, seen.reshape(columns.shape), of_seen))
            own = weights @ covariance
            own.put(cells, seen)
        else:
            own.put(cells, 0)
            pulls = (own @ precision).take(cells).reshape(columns.shape)
            own.put(cells, -solve_blocks(precision, columns, pulls, of_blanks))
        errors[rows] = own
    rows_by_seen = sum(len(batch.rows) for batch in batches if batch.by_seen)
    return _mirrored(of_blanks) + rows_by_seen * covariance - covariance @ _mirrored(of_seen) @ covariance


def _mirrored(lower: np.ndarray) -> np.ndarray:
    return np.where(np.tri(len(lower), dtype=bool), lower, lower.T)


def gram(values: np.ndarray) -> np.ndarray:
    """valuesᵀ values, in pieces between which the work can be stopped."""
    n, p = values.shape
    total = np.zeros((p, p))
    for rows in row_slices(n, p**2 + 100 * p):
        piece = values[rows].astype(float, copy=False)
        total += piece.T @ piece
    return total
