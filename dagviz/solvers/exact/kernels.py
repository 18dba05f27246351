"""The cost of every parent set of every variable, in the tables of graphs/subsets.py."""

import math

import numpy as np

from dagviz.graphs.subsets import lowest, size_of, slot, subset_at, sweep_to
from dagviz.jit import kernel
from dagviz.scores.proximal import penalty, shrink

# A squared partial correlation below this is rounding error.
_VANISHING_SQUARE = 1e-18
# A weight that stays at zero for this long seldom returns, and the smaller set has its own fit.
_ZERO_SWEEPS = 8


@kernel
def half_log_determinants(stack: np.ndarray, halves: np.ndarray) -> None:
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
def add_fits(row: np.ndarray, j: int, halves: np.ndarray, price: float, barred: int, required: int) -> None:
    """Add ½ log r and a price for each parent. Sets that break a constraint cost infinity."""
    for column in range(len(row)):
        family = subset_at(column, j)
        row[column] += halves[family | 1 << j] - halves[family] + price * size_of(family)
        if family & barred or required & ~family:
            row[column] = np.inf


@kernel
def take_best_subsets(row: np.ndarray) -> None:
    """Replace each set's cost by the least among its subsets."""
    step = 1
    while step < len(row):
        for block in range(0, len(row), 2 * step):
            for column in range(block, block + step):
                # Unsigned indices spare the check for negative ones.
                without, within = np.uint64(column), np.uint64(column + step)
                row[within] = min(row[within], row[without])
        step *= 2


@kernel
def peel_sinks(cost: np.ndarray, total: np.ndarray, tolerance: float, dag: np.ndarray) -> None:
    """Write a cheapest DAG. Among ties, the highest index comes last and is the first parent to go."""
    p = len(cost)
    subset = len(total) - 1
    while subset:
        j = p - 1
        while j > lowest(subset) and not (
            subset >> j & 1
            and total[subset ^ (1 << j)] + cost[j, slot(subset, j)] <= total[subset] + tolerance
        ):
            j -= 1
        subset ^= 1 << j
        family, enough = subset, cost[j, slot(subset, j)] + tolerance
        for i in range(p - 1, -1, -1):
            if cost[j, slot(family & ~(1 << i), j)] <= enough:
                family &= ~(1 << i)
            else:
                dag[i, j] = True


@kernel
def polish(
    covariance: np.ndarray,
    j: int,
    slopes: np.ndarray,
    movable: int,
    required: int,
    lam: float,
    delta: float,
    sweeps: int,
    zero_sweeps: int,
) -> float:
    """Coordinate descent on j's weights from the set `movable`, in place. Returns ½ log(r / r at the start).

    The logarithm lies below its tangent, so each step minimises an upper bound and cannot raise the score.
    It gives up once `zero_sweeps` sweeps have each left some weight at zero.
    """
    p = len(slopes)
    gradient, residual = np.empty(p), covariance[j, j]
    for i in range(p):
        gradient[i] = -covariance[i, j]
        for k in range(p):
            gradient[i] += covariance[i, k] * slopes[k]
        residual += slopes[i] * (gradient[i] - covariance[i, j])
    start = residual = max(residual, 1e-16 * covariance[j, j])
    for _ in range(sweeps):
        largest, rest, zeroed = 0.0, movable, False
        while rest:
            i = lowest(rest)
            rest &= rest - 1
            moved, curvature = slopes[i] - gradient[i] / covariance[i, i], covariance[i, i] / residual
            if not required >> i & 1:
                moved = shrink(moved, curvature, lam, delta)
            step, slopes[i] = moved - slopes[i], moved
            zeroed |= moved == 0
            residual += step * (2 * gradient[i] + step * covariance[i, i])
            for k in range(p):
                gradient[k] += step * covariance[i, k]
            largest = max(largest, curvature * step * step)
        zero_sweeps -= zeroed
        if largest < 1e-20 or not zero_sweeps:
            break
    return math.log(residual / start) / 2


@kernel
def _rebate(slopes: np.ndarray, charged: int, lam: float, delta: float) -> float:
    """How much less than the full price the weights under δ pay."""
    saved = 0.0
    while charged:
        size = abs(slopes[lowest(charged)])
        charged &= charged - 1
        if size < delta:
            saved += lam * delta / 2 - penalty(size, lam, delta)
    return saved


@kernel
def subtract_rebates(
    cost: np.ndarray,
    stack: np.ndarray,
    required: np.ndarray,
    lam: float,
    delta: float,
    sweeps: int,
    start: int,
    stop: int,
) -> None:
    """For the parent sets start…stop − 1: what quasi-MCP saves on the full price of each edge.

    With `sweeps`, each fit is polished first. A zero weight earns nothing: the smaller set has that fit.
    """
    p = len(cost)
    slopes = np.empty(p)
    for subset in range(start, stop):
        size = sweep_to(stack, subset)
        outside = subset ^ ((1 << p) - 1)
        while outside:
            j = lowest(outside)
            outside &= outside - 1
            charged, vanishes = subset & ~required[j], False
            for i in range(p):
                slopes[i] = stack[size, j, i] * (subset >> i & 1)
                if charged >> i & 1:
                    vanishes |= slopes[i] ** 2 < -_VANISHING_SQUARE * stack[size, i, i] * stack[size, j, j]
            if vanishes:
                continue
            saved = _rebate(slopes, charged, lam, delta)
            if sweeps and saved > 0:
                loss = polish(stack[0], j, slopes, subset, required[j], lam, delta, sweeps, _ZERO_SWEEPS)
                survivors = 0
                for i in range(p):
                    survivors += slopes[i] != 0
                if survivors == size:
                    saved = max(saved, _rebate(slopes, charged, lam, delta) - loss)
            cost[j, slot(subset, j)] -= saved
