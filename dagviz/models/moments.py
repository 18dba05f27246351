"""The covariance of rows that have blanks, or that are adjusted for categories.

The model is X = Zβ + E, with E ~ 𝒩(0, Σ) and Z the indicators of the categories' levels. With no blanks,
Σ is that of the least-squares residuals. With blanks, EM repeats two steps. Give each blank its mean and
covariance conditional on the rest of its row: with K = Σ⁻¹, these are −K_mm⁻¹ K_mo e_o and K_mm⁻¹. Then fit
β to the filled rows, and Σ to their residuals plus those covariances. No step lowers the likelihood.

With hardly any complete rows the likelihood has no maximum, and Σ may collapse onto the plane through them.
EM then starts again with a ridge prior: one more row's worth of independence (Schafer 1997).

After Dempster, Laird and Rubin, "Maximum Likelihood from Incomplete Data via the EM Algorithm" (1977).
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from dagviz.errors import InputError, quoted
from dagviz.models.covariance import collinearity
from dagviz.words import count

MAX_LEVELS = 1000
# Each attempt's prior, in rows, and its most steps.
_ATTEMPTS = ((0, 400), (1, 2000))
_TOLERANCE = 1e-6
# The steps invert Σ, so their own rounding reaches a variance this small.
_SINGULAR = 1e-8
_NUMBERS_AT_ONCE = 1 << 20
_FEWEST_SHARED_ROWS = 3


def centred(values: np.ndarray) -> np.ndarray:
    """Each column less its mean. Beside a huge mean, a second pass removes the first one's rounding."""
    rest = values - (means := values.mean(axis=0))
    if (far := np.abs(means) > 1e5 * np.abs(rest[:8]).max(axis=0)).any():
        rest[:, far] -= rest[:, far].mean(axis=0)
    return rest


class Adjustment:
    """Least squares on the indicators of some categories' levels. With none, it only centres."""

    def __init__(self, categories: Sequence[np.ndarray]):
        self.degrees, self._indicators = 0, None
        if not categories:
            return
        from scipy import linalg, sparse

        codes = [np.unique(labels, return_inverse=True)[1] for labels in categories]
        if (levels := sum(code.max() + 1 for code in codes)) > MAX_LEVELS:
            raise InputError(f"adjust_for takes at most {MAX_LEVELS:,} levels, and there are {levels:,}.")
        ones, rows = np.ones(len(codes[0])), np.arange(len(codes[0]))
        self._indicators = sparse.hstack([sparse.csr_array((ones, (rows, code))) for code in codes]).tocsr()
        gram = (self._indicators.T @ self._indicators).toarray()
        self._inverse, rank = linalg.pinvh(gram, rtol=1e-11, return_rank=True)
        self.degrees = int(rank) - 1

    def residuals(self, values: np.ndarray) -> np.ndarray:
        rest = centred(values)
        if self._indicators is None:
            return rest
        return rest - self._indicators @ (self._inverse @ (self._indicators.T @ rest))


class Estimate(NamedTuple):
    matrix: np.ndarray
    n: int
    """The number of complete, unadjusted rows that it is worth."""
    ridged: bool


def estimate(rest: np.ndarray, names: Sequence[str], categories: Mapping[str, np.ndarray]) -> Estimate:
    """From centred rows, with NaN for blanks, adjusted for all of `categories`."""
    (rows, p), blank, adjustment = rest.shape, np.isnan(rest), Adjustment(list(categories.values()))
    adjusting = f"adjusting for {quoted(categories)}"
    n = (_effective_rows(blank, names) if blank.any() else rows) - adjustment.degrees
    if n <= p:
        causes = " and ".join((["the blanks"] if blank.any() else []) + ([adjusting] if categories else []))
        raise InputError(
            f"After {causes}, the {rows:,} rows are worth n = {max(n, 0)}, too few for p = {p} "
            "variables. Use fewer columns, or fuller ones, or categories with fewer levels."
        )
    scales = np.sqrt(np.nanmean(rest**2, axis=0))
    if not (np.isfinite(scales) & (scales > 0)).all():
        raise InputError("The columns' variances are too large or small to compute. Rescale them.")
    if blank.any():
        matrix, ridged = _em_covariance(rest / scales, adjustment, names)
    else:
        errors = adjustment.residuals(rest / scales)
        matrix, ridged = errors.T @ errors / rows, False
    if flat := [names[j] for j in np.flatnonzero(np.diag(matrix) < 1e-13).tolist()]:
        raise InputError(f"Column {quoted(flat, p)} is constant after {adjusting}. Leave it out.")
    return Estimate(matrix * np.outer(scales, scales) * rows / (rows - adjustment.degrees), n, ridged)


def _effective_rows(blank: np.ndarray, names: Sequence[str]) -> int:
    """How many complete rows these are taken to be worth. Refuses pairs that hardly meet.

    A test of an edge involves about four variables, hence n·(share of cells seen)⁴. Blanks that gather in a
    few columns cost more, so it is never more than the rows that any pair shares.
    """
    seen = (~blank).astype(float)
    shared = seen.T @ seen
    if shared.min() < _FEWEST_SHARED_ROWS:
        i, j = np.unravel_index(shared.argmin(), shared.shape)
        raise InputError(
            f"{quoted(dict.fromkeys([names[i], names[j]]))} have values together in "
            f"{count(int(shared[i, j]), 'row')}, too few for EM. Leave one of them out."
        )
    return int(min(len(blank) * seen.mean() ** 4, shared.min()))


def _em_covariance(
    scores: np.ndarray, adjustment: Adjustment, names: Sequence[str]
) -> tuple[np.ndarray, bool]:
    """Σ of standardized rows with NaN for blanks, and whether it took the ridge prior."""
    blank = np.isnan(scores)
    for prior_rows, most_steps in _ATTEMPTS:
        last = np.eye(len(names))
        for covariance in islice(_em_steps(scores, adjustment, prior_rows), most_steps):
            sizes, axes = np.linalg.eigh(covariance)
            if sizes[0] < _SINGULAR:
                involved = scores[:, np.abs(axes[:, 0]) > 1e-3]
                witnesses = np.unique(involved[~np.isnan(involved).any(axis=1)], axis=0)
                # Fewer rows than that lie on a plane whatever they hold.
                if prior_rows or len(witnesses) > involved.shape[1] + adjustment.degrees:
                    raise InputError(
                        collinearity(covariance, names, np.full(len(names), 10 * _SINGULAR**0.5))
                    )
                break
            # Measured along Σ's own axes, so that a variance that is still collapsing counts as change.
            whitening = axes / np.sqrt(sizes)
            if np.abs(whitening.T @ (covariance - last) @ whitening).max() < max(
                _TOLERANCE, 1e-11 / sizes[0]
            ):
                return covariance, bool(prior_rows)
            last = covariance
    emptiest = [names[j] for j in np.argsort(-blank.sum(axis=0), kind="stable")[:3] if blank[:, j].any()]
    raise InputError(
        "EM did not settle: the blanks leave too little to tell how the columns vary together. "
        f"Leave out some of the emptiest, {quoted(emptiest)}."
    )


def _em_steps(scores: np.ndarray, adjustment: Adjustment, prior_rows: int) -> Iterator[np.ndarray]:
    (n, p), blank = scores.shape, np.isnan(scores)
    batches = list(_batches(blank))
    errors, covariance = adjustment.residuals(np.where(blank, 0, scores)), np.eye(p)
    while True:
        precision, spread = np.linalg.inv(covariance), np.zeros(p * p)
        errors[blank] = 0
        pulls = errors @ precision
        for rows, columns in batches:
            cells = columns[:, :, None] * p + columns[:, None, :]
            conditional = np.linalg.inv(precision.ravel()[cells])
            errors[rows, columns] = -np.einsum("rij,rj->ri", conditional, pulls[rows, columns])
            spread += np.bincount(cells.ravel(), conditional.ravel(), p * p)
        errors = adjustment.residuals(errors)
        scatter = errors.T @ errors + spread.reshape(p, p)
        covariance = (scatter + scatter.T) / (2 * (n + prior_rows))
        np.fill_diagonal(covariance, np.diag(scatter) / n)
        yield covariance


def _batches(blank: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Rows with the same number of blanks, and the columns of those blanks, to be solved at once."""
    counts = blank.sum(axis=1)
    for size in np.unique(counts[counts > 0]).tolist():
        alike = np.flatnonzero(counts == size)
        for rows in np.array_split(alike, 1 + len(alike) * size**2 // _NUMBERS_AT_ONCE):
            yield rows[:, None], blank[rows].nonzero()[1].reshape(-1, size)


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
