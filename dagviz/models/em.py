"""EM: the most likely covariance of rows that have blanks.

The model is X = Zβ + E, with E ~ 𝒩(0, Σ) and Z the indicators of the categories' levels. EM repeats two
steps. Give each blank its mean and covariance conditional on the rest of its row. Then fit β to the filled
rows, and Σ to their residuals plus those covariances. No step lowers the likelihood.

The first step inverts one block for each row: that of its blanks m, or that of its seen cells o, whichever
is smaller. With K = Σ⁻¹, the blanks' mean is −K_mm⁻¹ K_mo e_o, which is also Σ_mo Σ_oo⁻¹ e_o. Their
covariance is K_mm⁻¹, which is also Σ_mm − Σ_mo Σ_oo⁻¹ Σ_om.

With hardly any complete rows the likelihood has no maximum, and Σ may collapse onto the plane through them.
EM then starts again with a ridge prior: one more row's worth of independence (Schafer 1997). That second
attempt leaps ahead by SQUAREM (Varadhan and Roland 2008). The first does not, because whether it settles
within its steps decides whether the prior is used, and so what the estimate is.

After Dempster, Laird and Rubin, "Maximum Likelihood from Incomplete Data via the EM Algorithm" (1977).
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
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
# Leaps begin once the path is nearly straight, and stay short, so that they lead where plain steps would.
_STEPS_BEFORE_LEAPS, _LONGEST_LEAP = 20, 16


class Completion(NamedTuple):
    covariance: np.ndarray
    errors: np.ndarray
    """Each row less its fitted mean. A blank holds what the rest of its row predicts."""
    prior_rows: int


def maximise(
    scores: np.ndarray, names: Sequence[str], residuals: Callable[[np.ndarray], np.ndarray], degrees: int
) -> Completion:
    """From standardized rows with NaN for blanks.

    `residuals` takes Zβ out of filled rows, at the cost of `degrees` degrees of freedom beyond the mean's.
    """
    checkpoint()
    blank = np.isnan(scores)
    step, start = partial(_step, list(_batches(blank)), residuals), residuals(np.where(blank, 0, scores))
    for prior_rows, most_steps in _ATTEMPTS:
        for last, completion in _path(step, Completion(np.eye(len(names)), start, prior_rows), most_steps):
            covariance = completion.covariance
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
            change = np.abs(whitening.T @ (covariance - last.covariance) @ whitening).max()
            if change < max(_TOLERANCE, 1e-11 / sizes[0]):
                return completion
    emptiest = [names[j] for j in np.argsort(-blank.sum(axis=0), kind="stable")[:3] if blank[:, j].any()]
    raise InputError(
        "EM did not settle on an estimate, because too many cells are blank to tell how the columns vary "
        f"together. Leave out some of the emptiest, {quoted(emptiest)}."
    )


def _path(
    step: Callable[[Completion], Completion], current: Completion, most_steps: int
) -> Iterator[tuple[Completion, Completion]]:
    """Where each step begins and ends. A leap counts as the steps that it stands for."""
    steps, recent = 0.0, []
    while steps < most_steps:
        checkpoint()
        last, current = current, step(current)
        yield last, current
        steps += 1
        if current.prior_rows and steps > _STEPS_BEFORE_LEAPS:
            recent.append(current)
        if len(recent) == 3:
            current, length = _leap(*recent)
            steps, recent = steps + 2 * (length - 1), []


def _leap(first: Completion, second: Completion, third: Completion) -> tuple[Completion, float]:
    """Follows the parabola through three points of the path. A leap of length 1 ends at the third."""
    whitening = np.linalg.inv(np.linalg.cholesky(third.covariance))
    before, between, identity = (whitening @ each.covariance @ whitening.T for each in (first, second, third))
    speed, bend = np.linalg.norm(between - before), np.linalg.norm(identity - 2 * between + before)
    length = float(speed / max(bend, speed / _LONGEST_LEAP))
    shares = (1 - length) ** 2, 2 * length * (1 - length), length**2

    def ahead(*points: np.ndarray) -> np.ndarray:
        checkpoint()
        return shares[0] * points[0] + shares[1] * points[1] + shares[2] * points[2]

    # No variance may change by half, which also keeps Σ positive definite.
    if length <= 1 or np.linalg.norm(ahead(before, between, identity) - identity, 2) > 0.5:
        return third, 1
    covariance = ahead(first.covariance, second.covariance, third.covariance)
    return Completion(covariance, ahead(first.errors, second.errors, third.errors), third.prior_rows), length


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
            yield _Batch(alike[part], cells, (cells % p).reshape(len(alike[part]), size), bool(size < blanks))


def _step(
    batches: list[_Batch], residuals: Callable[[np.ndarray], np.ndarray], last: Completion
) -> Completion:
    filled, n = last.errors.copy(), len(last.errors)
    spread = _fill(filled, last.covariance, batches)
    checkpoint()
    errors = residuals(filled)
    scatter = gram(errors) + spread
    covariance = (scatter + scatter.T) / (2 * (n + last.prior_rows))
    np.fill_diagonal(covariance, np.diag(scatter) / n)
    return Completion(covariance, errors, last.prior_rows)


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
