"""The optimal graphs of many small covariance matrices at once.

Every variable is fitted on every set of parents, by coordinate descent from its least-squares weights,
and every order of the variables is scored. A graph is one integer, with bit j·p + i set for i → j.

The regressions and the descent are those of the exact search. That search cannot stand in for the rest: it
takes one matrix at a time where a slider needs thousands, and here a fit may end on fewer parents than it
began with, under least squares and ℓ1 too.
"""

import math
from collections.abc import Iterable
from functools import cache
from itertools import permutations
from typing import NamedTuple

import numpy as np

from dagviz.errors import check_size
from dagviz.graphs.dag import from_parents, to_parents
from dagviz.graphs.subsets import sweep_to
from dagviz.jit import kernel
from dagviz.scores.proximal import descend, penalty

MAX_SMALL_VARIABLES = 6
TIE = 1e-10
_DESCENT_LIMITS = 300, 300, 1e-14


def encode(dags: Iterable[np.ndarray]) -> np.ndarray:
    """The distinct graphs among `dags`, as sorted integers."""
    return np.unique([sum(mask << j * len(dag) for j, mask in enumerate(to_parents(dag))) for dag in dags])


def decode(graph: int, p: int) -> np.ndarray:
    return from_parents([int(graph) >> j * p & (1 << p) - 1 for j in range(p)])


class Optima(NamedTuple):
    """One row for each problem."""

    score: np.ndarray
    graphs: np.ndarray
    """The optimal graphs, sorted, with repeats: one entry for each order."""

    def within(self, wanted: np.ndarray) -> np.ndarray:
        return np.asarray(np.isin(self.graphs, wanted).all(axis=1))

    def equal(self, wanted: np.ndarray) -> np.ndarray:
        distinct = 1 + np.count_nonzero(np.diff(self.graphs), axis=1)
        return self.within(wanted) & (distinct == len(wanted))


class SubsetFits:
    """A stack of covariance matrices, whose optima are wanted under many penalties."""

    def __init__(self, covariances: np.ndarray):
        p = covariances.shape[1]
        check_size(p, MAX_SMALL_VARIABLES, "Scoring every order of the variables")
        self.covariances = np.array(covariances, dtype=float, order="C")
        variances = np.einsum("mii->mi", self.covariances)
        # As `certificate_bound`, for each matrix.
        curvature = variances[:, :, None] * np.einsum("mii->mi", np.linalg.inv(self.covariances))[:, None]
        self.certificate_bounds = (curvature * (1 - np.eye(p))).max(axis=(1, 2))

    def optima(
        self,
        lam: float | np.ndarray,
        delta: float | np.ndarray,
        likelihood: bool = True,
        rows: slice = slice(None),
    ) -> Optima:
        """Of the likelihood or least squares, with quasi-MCP; δ = ∞ is ℓ1.

        Either λ and δ are numbers, or they are arrays and `rows` selects a single matrix.
        """
        covariances, p = self.covariances[rows], self.covariances.shape[1]
        which, lams, deltas = map(np.array, np.broadcast_arrays(np.arange(len(covariances)), lam, delta))
        costs = np.empty((len(which), 1 << p, p))
        parents = np.empty(costs.shape, dtype=np.int64)
        pairs = np.column_stack([lams, deltas]).astype(float)
        _best_parents(covariances, which, pairs, likelihood, costs, parents)
        earlier = _predecessors(p)
        scores = sum(costs[:, earlier[:, j], j] for j in range(p))
        graphs = sum(parents[:, earlier[:, j], j] << j * p for j in range(p))
        return _cheapest(np.asarray(scores), np.asarray(graphs), likelihood)


def _cheapest(scores: np.ndarray, graphs: np.ndarray, likelihood: bool) -> Optima:
    best = scores.min(axis=1, keepdims=True)
    # Least squares has the data's units; differences of the likelihood have none.
    optimal = scores <= best + TIE * (1 if likelihood else best)
    winner = np.take_along_axis(graphs, scores.argmin(axis=1, keepdims=True), axis=1)
    return Optima(best[:, 0], np.sort(np.where(optimal, graphs, winner)))


@cache
def _predecessors(p: int) -> np.ndarray:
    """For each order and each variable, the set before it."""
    places = np.array(list(permutations(range(p))))
    return (places[:, None, :] < places[:, :, None]) @ (1 << np.arange(p))


@kernel
def _best_parents(
    covariances: np.ndarray,
    which: np.ndarray,
    pairs: np.ndarray,
    likelihood: bool,
    costs: np.ndarray,
    parents: np.ndarray,
) -> None:
    """For each problem, set and variable outside it: the best parents within the set, and their cost."""
    p = covariances.shape[1]
    slopes, gradient, stack = np.empty(p), np.empty(p), np.empty((p + 1, p, p))
    for row in range(len(which)):
        covariance, lam, delta = covariances[which[row]], pairs[row, 0], pairs[row, 1]
        for i in range(p):
            for j in range(p):
                stack[0, i, j] = covariance[i, j]
        for subset in range(1 << p):
            size = sweep_to(stack, subset) if subset else 0
            for j in range(p):
                if subset >> j & 1:
                    continue
                for i in range(p):
                    slopes[i], gradient[i] = stack[size, j, i], 0.0
                residual = descend(
                    covariance,
                    slopes,
                    gradient,
                    slopes[j],
                    subset,
                    0,
                    lam,
                    delta,
                    likelihood,
                    _DESCENT_LIMITS,
                )
                cost, kept = (math.log(residual) if likelihood else residual) / 2, 0
                for i in range(p):
                    if subset >> i & 1 and slopes[i] != 0:
                        cost += penalty(slopes[i], lam, delta)
                        kept |= 1 << i
                for i in range(p):
                    if subset >> i & 1 and costs[row, subset ^ 1 << i, j] <= cost:
                        cost, kept = costs[row, subset ^ 1 << i, j], parents[row, subset ^ 1 << i, j]
                costs[row, subset, j], parents[row, subset, j] = cost, kept
