"""From a rotated factor, which may have cycles, to a DAG: the last rotation, the refit and the pruning."""

import math

import numpy as np

from dagviz.graphs.constraints import FORBIDDEN, REQUIRED
from dagviz.jit import kernel
from dagviz.solvers.rotation.factor import LEAST_VARIANCE


@kernel
def straighten(columns: np.ndarray, rules: np.ndarray, order: np.ndarray) -> None:
    """Rotate to a nearby triangular factor, and fill in the order of its first m variables.

    A variable with no children enters one equation only. So take the one that comes nearest to that, turn
    the rest of its row into that equation, and set both aside.
    """
    m = len(columns)
    placed = np.zeros(m, np.bool_)
    for left in range(m, 0, -1):
        sink, home, least = -1, 0, np.inf
        for i in range(m):
            if placed[i]:
                continue
            total, largest, where = 0.0, -1.0, 0
            for j in range(left):
                total += columns[j, i] ** 2
                if columns[j, i] ** 2 > largest:
                    largest, where = columns[j, i] ** 2, j
            stray = 1 - largest / total + _objection(columns, rules, placed, left, i, total)
            if sink < 0 or stray < least:
                sink, home, least = i, where, stray
        placed[sink], order[left - 1] = True, sink
        for i in range(columns.shape[1]):
            columns[home, i], columns[left - 1, i] = columns[left - 1, i], columns[home, i]
        for j in range(left - 1):
            length = math.hypot(columns[left - 1, sink], columns[j, sink])
            cosine, sine = columns[left - 1, sink] / length, columns[j, sink] / length
            for i in range(columns.shape[1]):
                last, other = columns[left - 1, i], columns[j, i]
                columns[left - 1, i], columns[j, i] = (
                    cosine * last + sine * other,
                    cosine * other - sine * last,
                )


@kernel
def _objection(
    columns: np.ndarray, rules: np.ndarray, placed: np.ndarray, left: int, sink: int, total: float
) -> float:
    """What knowledge has against a sink: a required child, or a forbidden parent that it needs."""
    objection = 0.0
    for i in range(len(placed)):
        if placed[i] or i == sink:
            continue
        if rules[sink, i] == REQUIRED:
            objection += 1e6
        elif rules[i, sink] == FORBIDDEN and rules[sink, i] != FORBIDDEN:
            shared = own = 0.0
            for j in range(left):
                shared += columns[j, i] * columns[j, sink]
                own += columns[j, i] ** 2
            objection += 10 * shared * shared / (own * total)
    return objection


@kernel
def _sweep(matrix: np.ndarray, k: int) -> None:
    size, inverse = len(matrix), 1 / max(matrix[k, k], LEAST_VARIANCE)
    for i in range(size):
        if i != k:
            factor = matrix[i, k] * inverse
            for j in range(size):
                matrix[i, j] -= factor * matrix[k, j]
            matrix[i, k] = factor
    for i in range(size):
        matrix[k, i] = matrix[i, k]
    matrix[k, k] = -inverse


@kernel
def prune(
    correlation: np.ndarray, rules: np.ndarray, first: int, price: float, dag: np.ndarray, costs: np.ndarray
) -> None:
    """Regress each variable from `first` on on all before it, and drop the edges not worth their price.

    Fills in their columns of `dag`, and their terms of the edge-count score.
    """
    size, share = len(correlation), math.expm1(2 * price)
    swept, inverse = correlation.copy(), np.empty((size, size))
    slopes, column, parents = np.empty(size), np.empty(size), np.empty(size, np.int64)
    for child in range(size):
        if child >= first:
            count, residual = child, max(swept[child, child], LEAST_VARIANCE)
            for i in range(count):
                parents[i], slopes[i], dag[i, child] = i, swept[child, i], False
                for j in range(count):
                    inverse[i, j] = -swept[i, j]
            while count:
                weakest, least = -1, share * residual
                for i in range(count):
                    rule = rules[parents[i], child]
                    loss = -1.0 if rule == FORBIDDEN else slopes[i] ** 2 / inverse[i, i]
                    if loss < least and rule != REQUIRED:
                        weakest, least = i, loss
                if weakest < 0:
                    break
                pivot, slope = inverse[weakest, weakest], slopes[weakest]
                residual += slope * slope / pivot
                count -= 1
                # The last parent takes the dropped one's place.
                for i in range(count + 1):
                    column[i], inverse[weakest, i] = inverse[weakest, i], inverse[count, i]
                for i in range(count + 1):
                    inverse[i, weakest] = inverse[i, count]
                parents[weakest], slopes[weakest], column[weakest] = (
                    parents[count],
                    slopes[count],
                    column[count],
                )
                for i in range(count):
                    factor = column[i] / pivot
                    slopes[i] -= factor * slope
                    for j in range(count):
                        inverse[i, j] -= factor * column[j]
            for i in range(count):
                dag[parents[i], child] = True
            costs[child] = math.log(residual) / 2 + price * count
        _sweep(swept, child)
