"""The likelihood with quasi-MCP as a local score, for when the certificate does not hold.

A weight under δ pays less than the full price λδ/2. So each parent set costs what it does in the edge-count
score, less a rebate. Shrinking its weights by coordinate descent may earn more, but proves no optimum.
"""

import math
from collections.abc import Iterator

import numpy as np

from dagviz.graphs.constraints import Constraints
from dagviz.graphs.dag import to_parents
from dagviz.graphs.subsets import empty_table, lowest, slot, sweep_to
from dagviz.jit import kernel
from dagviz.lazy import cached_property
from dagviz.scores.gaussian import GaussianScore, stack_of
from dagviz.scores.local import LocalScore
from dagviz.scores.proximal import descend, penalty

# A squared partial correlation below this is rounding error.
_VANISHING_SQUARE = 1e-18
# A weight that stays at zero for this long seldom returns, and the smaller set has its own fit.
_ZERO_SWEEPS = 8
# Polishing every fit takes a fraction of a second up to here; beyond, only the winner is polished.
_MOST_POLISHED_VARIABLES = 12
_SWEEPS_FOR_EACH_FIT = 200
_SETS_BETWEEN_PAUSES, _POLISHED_SETS_BETWEEN_PAUSES = 1 << 15, 1 << 7


class QuasiMcpScore(LocalScore):
    """It is worked out a whole table at a time, and so takes no more variables than the exact search.

    A required edge pays the full price whatever its weight, so that nothing pulls it to zero.
    """

    def __init__(self, at_full_price: GaussianScore, lam: float, delta: float):
        super().__init__(at_full_price.names, at_full_price.price)
        self._at_full_price, self._lam, self._delta = at_full_price, lam, delta

    def cost(self, node: int, parents: int) -> float:
        return float(self._table[node, slot(parents, node)])

    def tie_order(self) -> np.ndarray:
        return self._at_full_price.tie_order()

    def fill(self, table: np.ndarray, order: np.ndarray, constraints: Constraints) -> Iterator[float]:
        polishing = len(order) <= _MOST_POLISHED_VARIABLES
        sweeps = _SWEEPS_FOR_EACH_FIT if polishing else 0
        stride = _POLISHED_SETS_BETWEEN_PAUSES if polishing else _SETS_BETWEEN_PAUSES
        stack, end = stack_of(self._at_full_price.data.matrix, order), (1 << len(order)) - 1
        required = np.array(to_parents(constraints.permuted(order).required))
        for start in range(1, end, stride):
            yield 0.9 * (start - 1) / end
            stop = min(start + stride, end)
            _subtract_rebates(table, stack, required, self._lam, self._delta, sweeps, start, stop)
        yield from (0.9 + 0.1 * done for done in self._at_full_price.fill(table, order, constraints))

    @cached_property
    def _table(self) -> np.ndarray:
        table = empty_table(p := len(self.names))
        for _ in self.fill(table, np.arange(p), Constraints.none(p)):
            pass
        return table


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
    """`descend` on j's weights under the likelihood. Returns ½ log(r / r at the start)."""
    p = len(slopes)
    gradient, residual = np.empty(p), covariance[j, j]
    for i in range(p):
        gradient[i] = -covariance[i, j]
        for k in range(p):
            gradient[i] += covariance[i, k] * slopes[k]
        residual += slopes[i] * (gradient[i] - covariance[i, j])
    start = max(residual, 1e-16 * covariance[j, j])
    limits = sweeps, zero_sweeps, 1e-20
    residual = descend(covariance, slopes, gradient, start, movable, required, lam, delta, True, limits)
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
def _subtract_rebates(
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
