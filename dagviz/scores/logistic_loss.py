"""The logistic model's negative log-likelihood, on rows collapsed to distinct ones."""

import math

import numpy as np

from dagviz.jit import kernel

# A weak normal prior on each weight: under perfect separation the likelihood alone has no optimum.
PRIOR_VARIANCE = 100.0


def collapse(ones: np.ndarray) -> np.ndarray:
    """One column for each distinct row of a boolean table: its p values, then how often it occurs."""
    packed = np.ascontiguousarray(np.packbits(ones, axis=1))
    keys = packed.view(f"V{packed.shape[1]}").ravel()
    _, first, counts = np.unique(keys, return_index=True, return_counts=True)
    return np.array(np.vstack([ones[first].T, counts]), dtype=float, order="C")


@kernel
def _logits(
    data: np.ndarray, weights: np.ndarray, child: int, offset: float, logits: np.ndarray, places: np.ndarray
) -> int:
    """List the child's log-odds, with each row's place in that list. Returns the list's length.

    k parents have 2ᵏ patterns, usually far fewer than there are rows, which saves most exponentials.
    """
    rows, size = len(places), 1
    logits[0] = offset
    for row in range(rows):
        places[row] = 0
    for i in range(len(weights)):
        weight, values = weights[i, child], data[i]
        if i == child or weight == 0:
            continue
        if 2 * size <= rows:
            for place in range(size):
                logits[size + place] = logits[place] + weight
            for row in range(rows):
                places[row] += size if values[row] else 0
            size *= 2
            continue
        if size <= rows:
            # From here on each row has an entry of its own, past those of the patterns.
            for row in range(rows):
                logits[rows + row] = logits[places[row]]
                places[row] = rows + row
            size = 2 * rows
        for row in range(rows):
            logits[rows + row] += weight * values[row]
    return size


@kernel
def logistic_loss(
    data: np.ndarray, weights: np.ndarray, gradient: np.ndarray, curvature: np.ndarray, centred: bool
) -> float:
    """The mean over rows of Σⱼ log(1 + exp ηⱼ) − xⱼηⱼ, plus the prior, for `data` from `collapse`.

    ηⱼ = Bⱼⱼ + Σᵢ Bᵢⱼ(xᵢ − mᵢ) over i ≠ j, so the diagonal holds the intercepts. m is the mean if
    `centred`, which keeps the intercepts from pulling against the weights, and else zero.
    """
    p, rows = len(weights), data.shape[1]
    counts, means, n = data[p], np.zeros(p), 0.0
    for row in range(rows):
        n += counts[row]
    for i in range(p):
        total = 0.0
        for row in range(rows):
            total += counts[row] * data[i, row]
        means[i] = total / n
    shift, ridge = 1.0 if centred else 0.0, 1 / (PRIOR_VARIANCE * n)
    work, errors = np.empty((3, 2 * rows)), np.empty((p, rows))
    logits, chances, softplus = work[0], work[1], work[2]
    places = np.empty(rows, np.uint32)
    sums, value = np.zeros(p), 0.0
    for j in range(p):
        offset = weights[j, j]
        for i in range(p):
            offset -= shift * means[i] * weights[i, j] if i != j else 0.0
        size = _logits(data, weights, j, offset, logits, places)
        for place in range(rows if size > rows else 0, size):
            small = math.exp(-abs(logits[place]))
            chances[place] = (1.0 if logits[place] > 0 else small) / (1 + small)
            softplus[place] = max(logits[place], 0.0) + math.log(1 + small)
        misfit = spread = total = 0.0
        for row in range(rows):
            at, count, seen = places[row], counts[row], data[j, row]
            misfit += count * (softplus[at] - seen * logits[at])
            spread += count * chances[at] * (1 - chances[at])
            errors[j, row] = error = count * (chances[at] - seen)
            total += error
        value, sums[j] = value + misfit / n, total
        for i in range(p):
            square = 1.0 if i == j else means[i] * (1 - shift * means[i])
            curvature[i, j] = square * spread / n + ridge
    np.dot(data[:p], errors.T, gradient)
    for i in range(p):
        for j in range(p):
            slope = sums[j] if i == j else gradient[i, j] - shift * means[i] * sums[j]
            gradient[i, j] = slope / n + ridge * weights[i, j]
            value += ridge * weights[i, j] * weights[i, j] / 2
    return value
