"""Dynamic programming over sets of variables, shared by the exact solver and the equivalence class.

What a variable j costs depends only on the set before it, and not on that set's order. So

    total[S] = min over j in S of  total[S − j] + cost[j, S − j]

is the cost of the cheapest order of S, and 2^p sets stand in for p! orders. A set is a bit mask, and so
comes after all its subsets. Tables have a row for each j and a column for each set without j.

After Silander and Myllymäki, "A Simple Approach for Finding the Globally Optimal Bayesian Network
Structure" (UAI 2006).
"""

import numpy as np

from dagviz.jit import kernel

MAX_TIED_CLASSES = 200


def empty_table(p: int) -> np.ndarray:
    return np.zeros((p, 1 << p - 1))


@kernel
def slot(subset: int, j: int) -> int:
    """The column of `subset` in row j: the mask with bit j cut out."""
    return (subset & ((1 << j) - 1)) | (subset >> (j + 1) << j)


def slots(subsets: np.ndarray, j: int) -> np.ndarray:
    """`slot` for a whole array."""
    return (subsets & ((1 << j) - 1)) | (subsets >> (j + 1) << j)


@kernel
def subset_at(column: int, j: int) -> int:
    return (column & ((1 << j) - 1)) | (column >> j << (j + 1))


@kernel
def size_of(subset: int) -> int:
    subset -= (subset >> 1) & 0x55555555
    subset = (subset & 0x33333333) + ((subset >> 2) & 0x33333333)
    return (((subset + (subset >> 4)) & 0x0F0F0F0F) * 0x01010101 >> 24) & 0xFF


@kernel
def lowest(subset: int) -> int:
    return size_of((subset & -subset) - 1)


@kernel
def sweep_to(stack: np.ndarray, subset: int) -> int:
    """Make stack[size] the matrix swept on `subset`, and return that size.

    Call it for subset = 1, 2, 3, … with the covariance in stack[0]: each is then one sweep away from a
    matrix already on the stack. For i inside and j outside the set, [i, j] is j's regression weight
    on i, [j, j] its residual variance, and −[i, i] the diagonal of the set's precision.
    """
    size, k, p = size_of(subset), lowest(subset), stack.shape[1]
    before, after = stack[size - 1], stack[size]
    inverse = 1 / before[k, k]
    for i in range(p):
        factor = before[i, k] * inverse
        for j in range(p):
            after[i, j] = before[i, j] - factor * before[k, j]
    for i in range(p):
        after[i, k] = after[k, i] = before[i, k] * inverse
    after[k, k] = -inverse
    return size


@kernel
def extend_cheapest_orders(cost: np.ndarray, total: np.ndarray, start: int, stop: int) -> None:
    """Fill total[start:stop] from the entries before them, so that a caller can pause in between."""
    for subset in range(start, stop):
        best, rest = np.inf, subset
        while rest:
            j = lowest(rest)
            rest &= rest - 1
            best = min(best, total[subset ^ (1 << j)] + cost[j, slot(subset, j)])
        total[subset] = best


def cheapest_orders(cost: np.ndarray) -> np.ndarray:
    """For each set, the least total cost of any order of it."""
    total = np.zeros(1 << len(cost))
    extend_cheapest_orders(cost, total, 1, len(total))
    return total


@kernel
def cheapest_sinks(cost: np.ndarray, total: np.ndarray, tolerance: float) -> np.ndarray:
    """For each set, the mask of the variables that some cheapest order of it ends with."""
    sinks = np.zeros(len(total), np.int32)
    for subset in range(1, len(total)):
        rest = subset
        while rest:
            j = lowest(rest)
            rest &= rest - 1
            if total[subset ^ (1 << j)] + cost[j, slot(subset, j)] <= total[subset] + tolerance:
                sinks[subset] |= 1 << j
    return sinks


@kernel
def _scramble(subset: int) -> int:
    mixed = (subset + 1) * 0x2545F4914F6CDD1D
    mixed = (mixed ^ (mixed >> 29)) * 0x3C79AC492BA7B653
    return mixed ^ (mixed >> 32)


@kernel
def cheapest_classes(
    cost: np.ndarray, parents: np.ndarray, total: np.ndarray, tolerance: float
) -> np.ndarray:
    """One DAG, as a row of parent masks, from each Markov class that a cheapest order gives.

    Two DAGs are Markov equivalent just when Σⱼ f(parentsⱼ ∪ j) − f(parentsⱼ) agrees for every f, so
    that sum, for a scrambling f, merges equivalent paths as they peel off sinks.
    It stops at one row more than MAX_TIED_CLASSES, which tells the caller that the list is cut.
    """
    p = len(cost)
    # Each path is (class hash, previous path, sink peeled off, next path at the same set).
    paths = [(0, -1, -1, -1)]
    first = np.full(len(total), -1)
    counts = np.zeros(len(total), np.int64)
    first[-1] = 0
    for subset in range(len(total) - 1, 0, -1):
        for j in range(p if counts[subset] or subset == len(total) - 1 else 0):
            before = subset ^ (1 << j)
            if before > subset or total[before] + cost[j, slot(before, j)] > total[subset] + tolerance:
                continue
            family = np.int64(parents[j, slot(before, j)])
            term = _scramble(int(family | 1 << j)) - _scramble(int(family))
            path = first[subset]
            while path >= 0 and counts[before] <= MAX_TIED_CLASSES:
                key, known = paths[path][0] + term, first[before]
                while known >= 0 and paths[known][0] != key:
                    known = paths[known][3]
                if known < 0:
                    paths.append((key, path, j, first[before]))
                    first[before] = len(paths) - 1
                    counts[before] += 1
                path = paths[path][3]
    dags = np.zeros((counts[0], p), np.int64)
    end = first[0]
    for row in range(len(dags) - 1, -1, -1):
        path, placed = end, 0
        while path > 0:
            j = paths[path][2]
            dags[row, j] = parents[j, slot(placed, j)]
            placed |= 1 << j
            path = paths[path][1]
        end = paths[end][3]
    return dags
