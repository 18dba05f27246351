"""Regressions that gain or lose one parent in O(parents · p), and rate any such change by a look-up.

A slot holds one variable's regression: the parts of the correlation matrix, swept on its parents, that
later sweeps need. These are the diagonal, the variable's own row and the parents' rows. Adding or
dropping c then takes own[c]² / diagonal[c] off the residual variance; the diagonal is negative just at
the parents. Slot j belongs to variable j, and two more are for trials.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple, cast

import numpy as np

from dagviz.graphs.constraints import FORBIDDEN, REQUIRED, Constraints
from dagviz.jit import lean_kernel
from dagviz.scores.gaussian import GaussianScore

DIAGONAL, OWN, FIRST_PARENT = 0, 1, 2
# A smaller residual variance is rounding error.
_NOISE = 1e-15
# Gains this close are tied, and the earlier candidate wins, so that rounding does not choose.
_TIE = 1 + 1e-7
# Beyond this, 1 − exp(−x) rounds to 1.
_HIGHEST_BAR = 36.0

# numba compiles a kernel again for each integer type, and each literal, that it is called with.
as_index = cast(Callable[[Any], int], np.int64)


class Tables(NamedTuple):
    correlations: np.ndarray
    """One matrix for each set of rows. There are several only after experiments."""
    bases: np.ndarray
    """Which of them each slot reads."""
    row_shares: np.ndarray
    """Each variable's share of the rows, which weighs its loss."""
    bars: np.ndarray
    """For each variable, the share of its residual variance that a parent must explain to pay."""
    rules: np.ndarray
    """[child, parent]: FORBIDDEN, OPTIONAL or REQUIRED."""
    rows: np.ndarray
    """A pool for all slots. It has room for a complete graph, but only rows in use take memory."""
    free: np.ndarray
    """A stack of the unused rows, whose height is kept in its first entry."""
    row_ids: np.ndarray
    """Each slot's rows: DIAGONAL, OWN, then one for each parent."""
    parents: np.ndarray
    """Each slot's number of parents, then the parents."""
    pivot: np.ndarray

    @classmethod
    def empty(
        cls, score: GaussianScore, order: np.ndarray, constraints: Constraints, price: float
    ) -> "Tables":
        """For the variables taken in `order`, as the constraints already are."""
        p = len(order)
        slots = p + 2
        correlations = np.array([each[np.ix_(order, order)] for each in score.correlations])
        bases = np.zeros(slots, dtype=np.uint32)
        bases[:p] = score.bases[order]
        row_shares = score.row_shares[order]
        bars = -np.expm1(-np.minimum(2 * price / row_shares, _HIGHEST_BAR))
        fixed = FIRST_PARENT * slots
        size = fixed + p * (p + 7) // 2
        row_ids = np.zeros((slots, FIRST_PARENT + p), dtype=np.uint32)
        row_ids[:, :FIRST_PARENT] = np.arange(fixed).reshape(slots, FIRST_PARENT)
        free = np.arange(size, fixed - 1, -1, dtype=np.uint32)
        free[0] = size - fixed
        rules = constraints.rules.T.copy()
        parents = np.zeros((slots, p + 1), dtype=np.uint32)
        rows = np.empty((size, p))
        return cls(correlations, bases, row_shares, bars, rules, rows, free, row_ids, parents, np.empty(p))


@lean_kernel
def resize(t: Tables, slot: int, count: int) -> None:
    """Take rows from the pool, or return them, until the slot has room for just `count` parents."""
    held = as_index(t.parents[slot, 0])
    for k in range(count, held):
        t.free[0] += 1
        t.free[t.free[0]] = t.row_ids[slot, FIRST_PARENT + k]
    for k in range(held, count):
        t.row_ids[slot, FIRST_PARENT + k] = t.free[t.free[0]]
        t.free[0] -= 1
    t.parents[slot, 0] = count


@lean_kernel
def copy_slot(t: Tables, source: int, target: int) -> None:
    count = as_index(t.parents[source, 0])
    resize(t, target, count)
    t.bases[target] = t.bases[source]
    for k in range(count):
        t.parents[target, k + 1] = t.parents[source, k + 1]
    for k in range(FIRST_PARENT + count):
        old, new = t.row_ids[source, k], t.row_ids[target, k]
        for x in range(len(t.pivot)):
            t.rows[new, x] = t.rows[old, x]


@lean_kernel
def toggle(t: Tables, slot: int, c: int) -> None:
    """Add the parent c by a sweep, or drop it by the reverse sweep."""
    p, count, diagonal = len(t.pivot), as_index(t.parents[slot, 0]), t.row_ids[slot, DIAGONAL]
    inverse = 1 / t.rows[diagonal, c]
    if inverse > 0:
        base = t.bases[slot]
        for x in range(p):
            t.pivot[x] = t.correlations[base, c, x]
        for k in range(count):
            row, factor = t.row_ids[slot, FIRST_PARENT + k], t.correlations[base, c, t.parents[slot, k + 1]]
            for x in range(p):
                t.pivot[x] -= factor * t.rows[row, x]
        for k in range(count):
            t.pivot[t.parents[slot, k + 1]] = t.rows[t.row_ids[slot, FIRST_PARENT + k], c]
        resize(t, slot, count + 1)
        t.parents[slot, count + 1] = c
        row = t.row_ids[slot, FIRST_PARENT + count]
        for x in range(p):
            t.rows[row, x] = t.pivot[x] * inverse
        t.rows[row, c] = -inverse
    else:
        count -= 1
        k = 0
        while k < count and t.parents[slot, k + 1] != c:
            k += 1
        row = t.row_ids[slot, FIRST_PARENT + k]
        for x in range(p):
            t.pivot[x] = t.rows[row, x]
        t.parents[slot, k + 1] = t.parents[slot, count + 1]
        t.row_ids[slot, FIRST_PARENT + k] = t.row_ids[slot, FIRST_PARENT + count]
        t.row_ids[slot, FIRST_PARENT + count] = row
        resize(t, slot, count)
    for k in range(OWN, FIRST_PARENT + count):
        row = t.row_ids[slot, k]
        factor = t.rows[row, c] * inverse
        for x in range(p):
            t.rows[row, x] -= factor * t.pivot[x]
        t.rows[row, c] = factor if inverse > 0 else -factor
    for x in range(p):
        t.rows[diagonal, x] -= t.pivot[x] * t.pivot[x] * inverse
    t.rows[diagonal, c] = -inverse


@lean_kernel
def cost(t: Tables, slot: int, node: int, price: float) -> float:
    """The variable's term of the edge-count score."""
    loss = math.log(max(t.rows[t.row_ids[slot, OWN], node], _NOISE)) / 2
    return t.row_shares[node] * loss + price * t.parents[slot, 0]


@lean_kernel
def load(t: Tables, node: int, lists: np.ndarray, which: int) -> None:
    """Regress `node` on the parents in row `which` of `lists`: afresh, so that no rounding piles up."""
    resize(t, node, as_index(0))
    diagonal, own = t.row_ids[node, DIAGONAL], t.row_ids[node, OWN]
    for x in range(len(t.pivot)):
        t.rows[diagonal, x] = 1.0
        t.rows[own, x] = t.correlations[t.bases[node], node, x]
    for k in range(lists[which, 0]):
        parent = as_index(lists[which, k + 1])
        t.rows[diagonal, parent] = max(t.rows[diagonal, parent], _NOISE)
        toggle(t, node, parent)


@lean_kernel
def note_parents(t: Tables, slot: int, lists: np.ndarray, which: int) -> None:
    for k in range(t.parents[slot, 0] + 1):
        lists[which, k] = t.parents[slot, k]


@lean_kernel
def settle(t: Tables, slot: int, node: int, order: np.ndarray, place: int, barred: int) -> None:
    """Drop and add parents among order[:place], except `barred`, while that lowers the score."""
    diagonal, own, share = t.row_ids[slot, DIAGONAL], t.row_ids[slot, OWN], t.bars[node]
    # Each change lowers the score; the bound is for gains that are only rounding error.
    for _ in range(2 * place + 2):
        residual = t.rows[own, node]
        choice, bar = -1, residual * share / (1 - share)
        for k in range(t.parents[slot, 0]):
            c = t.parents[slot, k + 1]
            if t.rows[own, c] ** 2 * _TIE < -bar * t.rows[diagonal, c] and t.rules[node, c] != REQUIRED:
                choice, bar = as_index(c), -(t.rows[own, c] ** 2) / t.rows[diagonal, c]
        if choice < 0:
            bar = residual * share * _TIE
            for k in range(place):
                c = order[k]
                square, variance = t.rows[own, c] ** 2, t.rows[diagonal, c]
                if square > bar * abs(variance) and variance > _NOISE:
                    gain = square / variance
                    if c != barred and t.rules[node, c] != FORBIDDEN and residual - gain > _NOISE:
                        choice, bar = as_index(c), gain * _TIE
        if choice < 0:
            break
        toggle(t, slot, as_index(choice))
