"""The Gaussian likelihood of an ancestral graph, by residual iterative conditional fitting (RICF).

Each variable is a weighted sum of its parents plus an error, and a ↔ b lets the errors of a and b correlate.
A district is a set of variables that such edges connect. The likelihood is a product over the districts, and
that of a district with one variable is a plain regression's.

In a larger district, RICF refits one variable at a time with the others' errors held fixed. That step is a
regression too, and never lowers the likelihood (Drton and Richardson, UAI 2004). The end is a local maximum,
which is the only one unless the graph fits badly or the rows are very few.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import connected_components

from dagviz.graphs.ancestral import two_headed_in
from dagviz.graphs.marks import HEAD, TAIL
from dagviz.jit import kernel
from dagviz.stopping import checkpoint

_TOLERANCE, _MOST_SWEEPS = 1e-14, 2000
_LEAST_VARIANCE = 1e-16


class AncestralFit(NamedTuple):
    """In the units of the correlation matrix."""

    weights: np.ndarray
    errors: np.ndarray
    """Their covariance matrix."""
    loss: float
    """½ log det of the fitted covariance. For a DAG that is ½ Σ log rⱼ."""
    converged: bool


def fit_ancestral(correlation: np.ndarray, marks: np.ndarray) -> AncestralFit:
    correlation, marks = np.array(correlation, float, order="C"), np.array(marks, np.uint8, order="C")
    weights, errors, loss, converged = np.zeros(marks.shape), np.zeros(marks.shape), 0.0, True
    districts, labels = connected_components(two_headed_in(marks))
    for district in range(districts):
        checkpoint()
        members = np.flatnonzero(labels == district).astype(np.int64)
        part, slopes, precision, done = fit_district(correlation, marks, members, _TOLERANCE, _MOST_SWEEPS)
        weights[:, members], errors[np.ix_(members, members)] = slopes.T, np.linalg.inv(precision)
        loss, converged = loss + part, converged and done
    return AncestralFit(weights, errors, loss, converged)


@kernel
def fit_district(
    correlation: np.ndarray,
    marks: np.ndarray,
    members: np.ndarray,
    tolerance: float,
    most_sweeps: int | np.integer,
) -> tuple[float, np.ndarray, np.ndarray, bool]:
    """Its loss, a row of weights for each member, the inverse of the errors' covariance, and if it settled.

    The first sweep ignores the two-headed edges, and so starts the others from least squares.
    """
    p, size = len(marks), len(members)
    slopes, precision = np.zeros((size, p)), np.eye(size)
    # The covariances of the members' errors with all variables, and with each other.
    with_variables, with_errors = np.zeros((size, p)), np.zeros((size, size))
    parents, spouses = np.empty(p, np.int64), np.empty(size, np.int64)
    widest = 0
    for node in members:
        heads = 0
        for other in range(p):
            heads += marks[other, node] == HEAD
        widest = max(widest, heads)
    gram, solution, row = np.empty((widest + 1, widest + 1)), np.empty(widest), np.empty(size)
    log_determinant, loss = 0.0, np.inf
    for sweep in range(most_sweeps):
        for i in range(size):
            node, k, s = members[i], 0, 0
            for other in range(p):
                if marks[other, node] == HEAD and marks[node, other] == TAIL:
                    parents[k], k = other, k + 1
            for j in range(size if sweep else 0):
                if marks[members[j], node] == HEAD and marks[node, members[j]] == HEAD:
                    spouses[s], s = j, s + 1
            log_determinant += math.log(precision[i, i])
            _leave_out(precision, i, row)

            # The regressors are the parents, and the spouses' rows of precision × errors. The node is last.
            parents[k] = node
            for a in range(k + 1):
                at = a if a < k else k + s
                for b in range(a + 1):
                    gram[at, b if b < k else at] = correlation[parents[a], parents[b]]
                for b in range(s):
                    shared = 0.0
                    for j in range(size):
                        shared += precision[spouses[b], j] * with_variables[j, parents[a]]
                    gram[max(at, k + b), min(at, k + b)] = shared
            for a in range(s):
                for j in range(size):
                    row[j] = _dot(precision, spouses[a], with_errors[j])
                for b in range(a + 1):
                    gram[k + a, k + b] = _dot(precision, spouses[b], row)
            variance = _regress(gram, k + s, solution)
            log_determinant += math.log(variance)

            for j in range(size):
                row[j] = 0.0
                for a in range(s):
                    row[j] += solution[k + a] * precision[spouses[a], j]
            row[i] = -1.0
            for a in range(size):
                for b in range(size):
                    precision[a, b] += row[a] * row[b] / variance
            for other in range(p):
                with_variables[i, other] = correlation[node, other]
            for a in range(k):
                slopes[i, parents[a]] = solution[a]
                for other in range(p):
                    with_variables[i, other] -= solution[a] * correlation[parents[a], other]
            for j in range(size):
                shared = with_variables[j, node]
                for a in range(k):
                    shared -= solution[a] * with_variables[j, parents[a]]
                with_errors[i, j] = with_errors[j, i] = shared
        if size == 1:
            return log_determinant / 2, slopes, precision, True
        last, loss = loss, (log_determinant - size) / 2
        for j in range(size):
            loss += _dot(precision, j, with_errors[j]) / 2
        if last - loss <= tolerance:
            return loss, slopes, precision, True
    return loss, slopes, precision, False


@kernel
def _dot(matrix: np.ndarray, row: int, vector: np.ndarray) -> float:
    total = 0.0
    for j in range(len(vector)):
        total += matrix[row, j] * vector[j]
    return total


@kernel
def _leave_out(precision: np.ndarray, i: int, row: np.ndarray) -> None:
    """Makes it the precision of the other errors alone, with zeros at i."""
    for a in range(len(row)):
        row[a] = precision[i, a]
    for a in range(len(row)):
        for b in range(len(row)):
            precision[a, b] = 0.0 if i in (a, b) else precision[a, b] - row[a] * row[b] / row[i]


@kernel
def _regress(gram: np.ndarray, last: int, solution: np.ndarray) -> float:
    """The residual variance of variable `last` on those before it, by Cholesky in the lower triangle."""
    for a in range(last + 1):
        for b in range(a + 1):
            rest = gram[a, b]
            for c in range(b):
                rest -= gram[a, c] * gram[b, c]
            gram[a, b] = math.sqrt(max(rest, _LEAST_VARIANCE)) if a == b else rest / gram[b, b]
    for a in range(last - 1, -1, -1):
        rest = gram[last, a]
        for b in range(a + 1, last):
            rest -= gram[b, a] * solution[b]
        solution[a] = rest / gram[a, a]
    return gram[last, last] ** 2
