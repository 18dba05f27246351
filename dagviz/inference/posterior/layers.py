"""Exact draws of DAGs, when a DAG's weight is a product of one weight for each variable's parents.

A DAG splits in one way into layers: its roots, then the roots of the rest, and so on. The total weight of
the DAGs on a set follows by inclusion and exclusion over its roots, in 3^p steps for all sets. A draw takes
a layer at a time, and then each variable's parents, of which one must lie in the layer before its own.

Each term of those sums is the weight of some of the DAGs that are being summed, so none is larger than the
result, and cancellation costs few digits. Weights are kept as logarithms, in the tables of graphs/subsets.py.

After Talvitie, Vuoksenmaa and Koivisto, "Exact Sampling of Directed Acyclic Graphs from Modular
Distributions" (UAI 2019).
"""

import math

import numpy as np

from dagviz.graphs.subsets import lowest, slot, subset_at
from dagviz.jit import kernel

# A term this far below another is lost in its rounding.
_NEGLIGIBLE_LOG = -36.0
_NEGLIGIBLE_SHARE = 1e-12


@kernel
def log_sum(first: float, second: float) -> float:
    high, low = max(first, second), min(first, second)
    return high + math.log1p(math.exp(low - high)) if low > high + _NEGLIGIBLE_LOG else high


@kernel
def partial_sums(weights: np.ndarray, bits: int) -> np.ndarray:
    """[k, S] sums over the sets that equal S from bit k up, and lie within S below it."""
    sums = np.empty((bits + 1, len(weights)))
    sums[0] = weights
    for k in range(bits):
        for subset in range(len(weights)):
            own = sums[k, subset]
            sums[k + 1, subset] = log_sum(own, sums[k, subset ^ 1 << k]) if subset >> k & 1 else own
    return sums


@kernel
def sums_within(weights: np.ndarray) -> np.ndarray:
    """For each variable and set, the total weight of the parent sets inside it."""
    within = np.empty_like(weights)
    for j in range(len(weights)):
        within[j] = partial_sums(weights[j], len(weights) - 1)[-1]
    return within


@kernel
def _root_terms(
    within: np.ndarray, totals: np.ndarray, left: int, roots: np.ndarray, terms: np.ndarray
) -> int:
    """For each subset of `left`, the weight of the DAGs on `left` in which all its members are roots.

    The variables outside `left` may be anyone's parents. Returns the number of subsets.
    """
    placed, size, rest = len(totals) - 1 ^ left, 1, left
    roots[0], terms[0] = 0, 0.0
    while rest:
        j = lowest(rest)
        rest &= rest - 1
        own = within[j, slot(placed, j)]
        for k in range(size):
            roots[size + k], terms[size + k] = roots[k] | 1 << j, terms[k] + own
        size *= 2
    for k in range(1, size):
        terms[k] += totals[left ^ roots[k]]
    return size


@kernel
def extend_totals(within: np.ndarray, totals: np.ndarray, start: int, stop: int) -> None:
    """Fill totals[start:stop], the weight of all DAGs on each set, from the entries before."""
    roots, terms, signs = np.empty(len(totals), np.int64), np.empty(len(totals)), np.empty(len(totals))
    signs[0] = -1
    for k in range(1, len(signs)):
        signs[k] = -signs[k & k - 1]
    for left in range(start, stop):
        size = _root_terms(within, totals, left, roots, terms)
        largest, total, single = -np.inf, 0.0, 1
        while single < size:
            largest, single = max(largest, terms[single]), 2 * single
        for k in range(1, size):
            if terms[k] > largest + _NEGLIGIBLE_LOG:
                total += signs[k] * math.exp(terms[k] - largest)
        totals[left] = largest + math.log(max(total, 1.0))


@kernel
def _root_shares(
    within: np.ndarray, totals: np.ndarray, left: int, roots: np.ndarray, shares: np.ndarray
) -> int:
    """List the sets that can be just the roots of a DAG on `left`, with their probabilities."""
    size = _root_terms(within, totals, left, roots, shares)
    for k in range(1, size):
        gap = shares[k] - totals[left]
        shares[k] = math.exp(gap) if gap > _NEGLIGIBLE_LOG else 0.0
    step = 1
    while step < size:
        for block in range(0, size, 2 * step):
            for k in range(block, block + step):
                shares[k] -= shares[k + step]
        step *= 2
    listed = 0
    for k in range(1, size):
        if shares[k] > _NEGLIGIBLE_SHARE:
            roots[listed], shares[listed] = roots[k], shares[k]
            listed += 1
    return listed


@kernel
def _share_that_meets(sums: np.ndarray, subset: int, needed: int) -> float:
    """Of the weight that `sums` has at `subset`, the share of the sets that hold one of `needed`."""
    return max(-math.expm1(sums[subset & ~needed] - sums[subset]), 0.0) if sums[subset] > -np.inf else 0.0


@kernel
def draw_layers(within: np.ndarray, totals: np.ndarray, draws: int, rng: np.random.Generator) -> np.ndarray:
    """[0, draw, j] is the set of all layers before j's, and [1, draw, j] the last of them."""
    p, everyone = len(within), len(totals) - 1
    found, meets = np.zeros((2, draws, p), np.int64), np.ones(p)
    roots, shares, running = np.empty(len(totals), np.int64), np.empty(len(totals)), np.empty(len(totals))
    # Draws that have the same variables left, and the same last layer, share their sums.
    states = np.full(draws, everyone << p)
    while states.max() >> p:
        known, listed = -1, 0
        for draw in np.argsort(states, kind="mergesort"):
            left, last = states[draw] >> p, states[draw] & everyone
            if not left:
                continue
            if left != known >> p:
                listed = _root_shares(within, totals, left, roots, shares)
            if states[draw] != known:
                known, total = states[draw], 0.0
                for j in range(p):
                    if last and left >> j & 1:
                        meets[j] = _share_that_meets(within[j], slot(everyone ^ left, j), slot(last, j))
                for k in range(listed):
                    share, rest = shares[k], roots[k]
                    while rest:
                        share, rest = share * meets[lowest(rest)], rest & rest - 1
                    running[k] = total = total + share
            place = np.searchsorted(running[:listed], rng.random() * running[listed - 1], side="right")
            layer = roots[min(place, listed - 1)]
            for j in range(p):
                if layer >> j & 1:
                    found[0, draw, j], found[1, draw, j] = everyone ^ left, last
            states[draw] = (left ^ layer) << p | layer
    return found


@kernel
def draw_parents(weights: np.ndarray, j: int, layers: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Variable j's parents in each draw of `layers`, decided one candidate at a time from the highest."""
    bits = layers.shape[2] - 1
    sums, found = partial_sums(weights, bits), np.empty(layers.shape[1], np.int64)
    for draw in range(len(found)):
        subset, needed = slot(layers[0, draw, j], j), slot(layers[1, draw, j], j)
        for k in range(bits - 1, -1, -1):
            if not subset >> k & 1:
                continue
            taken = math.exp(sums[k, subset] - sums[k + 1, subset])
            refused, others = 1 - taken, needed & ~(1 << k)
            if needed:
                refused = math.exp(sums[k, subset ^ 1 << k] - sums[k + 1, subset])
                refused *= _share_that_meets(sums[k], subset ^ 1 << k, others)
                taken *= 1.0 if needed >> k & 1 else _share_that_meets(sums[k], subset, others)
            if rng.random() * (taken + refused) < taken:
                needed = 0 if needed >> k & 1 else needed
            else:
                subset, needed = subset ^ 1 << k, others
        found[draw] = subset_at(subset, j)
    return found


@kernel
def draw_one(weights: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Each variable's parents, in one DAG on a few variables."""
    within, totals = sums_within(weights), np.zeros(1 << len(weights))
    extend_totals(within, totals, 1, len(totals))
    layers, parents = draw_layers(within, totals, 1, rng), np.empty(len(weights), np.int64)
    for j in range(len(weights)):
        parents[j] = draw_parents(weights[j], j, layers, rng)[0]
    return parents
