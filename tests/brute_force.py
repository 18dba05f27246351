"""Slow, plain references: exact fractions over all orders, and all DAGs."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, permutations, product

import numpy as np


def key(graph):
    """A graph in hashable form."""
    return frozenset(map(tuple, np.argwhere(graph).tolist()))


def class_key(edges):
    """Skeleton and v-structures, which by Verma and Pearl's theorem name a Markov class."""
    skeleton = frozenset(map(frozenset, edges))
    colliders = frozenset(
        (frozenset((a, b)), c)
        for (a, c), (b, d) in combinations(edges, 2)
        if c == d and frozenset((a, b)) not in skeleton
    )
    return skeleton, colliders


@cache
def all_dags(p):
    pairs = list(combinations(range(p), 2))
    found = {
        frozenset((order[a], order[b]) for (a, b), on in zip(pairs, present, strict=True) if on)
        for order in permutations(range(p))
        for present in product((0, 1), repeat=len(pairs))
    }
    return sorted(found, key=sorted)


def matrix(edges, p):
    graph = np.zeros((p, p), dtype=bool)
    for edge in edges:
        graph[edge] = True
    return graph


def exact_covariance(weights, noise_variances):
    p = len(weights)
    step = np.array([[Fraction(w) for w in row] for row in weights.tolist()])
    effects = power = np.eye(p, dtype=int).astype(object)
    for _ in range(p):
        power = power @ step
        effects = effects + power
    return effects.T * np.array([Fraction(v) for v in noise_variances.tolist()]) @ effects


def exact_regression(covariance, child, before):
    """{parent: non-zero weight} and the residual variance, by Gauss–Jordan elimination."""
    before = sorted(before)
    rows = [[covariance[i, k] for k in [*before, child]] for i in before]
    for k in range(len(rows)):
        pivot = [entry / rows[k][k] for entry in rows[k]]
        rows = [[a - row[k] * b for a, b in zip(row, pivot, strict=True)] for row in rows]
        rows[k] = pivot
    slopes = {i: row[-1] for i, row in zip(before, rows, strict=True) if row[-1]}
    return slopes, covariance[child, child] - sum(w * covariance[i, child] for i, w in slopes.items())


def exact_members(covariance):
    """{edges: (weights, noise variances)} over all orders, and how many orders give each."""
    p = len(covariance)
    regression = cache(lambda child, before: exact_regression(covariance, child, before))
    members, counts = {}, Counter()
    for order in permutations(range(p)):
        fits = [regression(j, frozenset(order[: order.index(j)])) for j in range(p)]
        edges = frozenset((i, j) for j in range(p) for i in fits[j][0])
        counts[edges] += 1
        if edges not in members:
            weights = [[float(fits[j][0].get(i, 0)) for j in range(p)] for i in range(p)]
            members[edges] = np.array(weights), np.array([float(fit[1]) for fit in fits])
    return members, counts
