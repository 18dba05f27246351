"""All p·2^(p−1) regressions of a variable on a set, and what they say about all p! orders.

Sweeping a covariance on a set S yields every other variable's regression on S. Each set is one sweep away
from one that came before, so a single pass serves them all. An order is a path from the empty set to the
full one, and its member takes one entry from each step. Sums and minima over all paths then give the
counts of orders, E_min and τ, as in `graphs/subsets.py`.
"""

from collections.abc import Iterator
from functools import cache, reduce
from operator import or_

import numpy as np

from dagviz.graphs.dag import Parents, bits
from dagviz.graphs.orders import distinct_dags
from dagviz.graphs.subsets import (
    cheapest_classes,
    cheapest_orders,
    cheapest_sinks,
    lowest,
    size_of,
    slot,
    slots,
    sweep_to,
)
from dagviz.jit import kernel
from dagviz.lazy import cached_property
from dagviz.models.covariance import Covariance

_TIE = 1e-10


class SubsetTables:
    """`parents[j, slot(S, j)]` is the mask of j's parents in any order that puts just S before j."""

    def __init__(self, data: Covariance, cutoffs: np.ndarray, vanishing: float):
        """A partial correlation below `vanishing` is rounding error, whatever the cutoffs."""
        self._data = data
        self.parents = self._survivors(np.full(len(cutoffs), vanishing))
        if cutoffs.max() > vanishing:
            # A survivor's weight may vanish once the others are gone; it is then no edge.
            for j, survivors in enumerate(self._survivors(cutoffs)):
                self.parents[j] = self.parents[j, slots(survivors, j)]

    def orders_by_edge_count(self) -> dict[int, int]:
        p = len(self.parents)
        sizes = np.bitwise_count(np.arange(1 << p)).astype(np.int64)
        starts = np.concatenate([[0], np.cumsum(sizes * (sizes - 1) // 2 + 1)])
        counts = np.zeros(starts[-1], np.int64)
        _count_orders(self.parents, starts, counts)
        return {edges: count for edges, count in enumerate(counts[starts[-2] :].tolist()) if count}

    def smallest_weight(self) -> float:
        is_family = np.zeros(self.parents.shape, dtype=bool)
        for j, families in enumerate(self.parents):
            is_family[j, slots(families, j)] = True
        return _smallest_weight(self._stack(), self._data.scales, is_family)

    def min_edges(self) -> int:
        return int(self._fewest_edges[-1])

    def minimal_classes(self) -> np.ndarray:
        return cheapest_classes(self._edge_counts(), self.parents, self._fewest_edges, 0.5)

    def members(self) -> Iterator[Parents]:
        return distinct_dags(np.arange(1 << len(self.parents), dtype=np.int32), self._choices)

    def minimal(self) -> Iterator[Parents]:
        return distinct_dags(cheapest_sinks(self._edge_counts(), self._fewest_edges, 0.5), self._choices)

    def cheapest(self, measure: str, delta: float) -> Iterator[Parents]:
        """The members with the least "quasi-mcp" at δ, "l1" or "least-squares". Zeros must be exact."""
        cost = np.empty(self.parents.shape)
        bend = delta if measure == "quasi-mcp" else np.inf
        _measure(self._stack(), self._data.scales, self.parents, measure == "least-squares", bend, cost)
        total = cheapest_orders(cost)
        return distinct_dags(cheapest_sinks(cost, total, _TIE * total[-1]), self._choices)

    def order_of(self, member: Parents) -> list[int]:
        """An order that gives the member. Under a test, not every order that its edges allow does."""

        @cache
        def arrange(subset: int) -> tuple[int, ...] | None:
            if not subset:
                return ()
            needed = reduce(or_, (member[j] for j in bits(subset)))
            for j in bits(subset & ~needed):
                before = subset ^ 1 << j
                if self.parents[j, slot(before, j)] == member[j] and (start := arrange(before)) is not None:
                    return (*start, j)
            return None

        return list(arrange((1 << len(member)) - 1) or ())

    @cached_property
    def _fewest_edges(self) -> np.ndarray:
        return cheapest_orders(self._edge_counts())

    def _edge_counts(self) -> np.ndarray:
        return np.bitwise_count(self.parents).astype(float)

    def _choices(self, j: int, columns: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
        families = self.parents[j, columns]
        distinct = families[:1] if families.min() == families.max() else np.unique(families)
        return ((int(family), families == family) for family in distinct)

    def _stack(self) -> np.ndarray:
        return np.repeat(self._data.correlation[None], len(self._data.names) + 1, axis=0)

    def _survivors(self, cutoffs: np.ndarray) -> np.ndarray:
        parents = np.zeros((len(cutoffs), 1 << len(cutoffs) - 1), np.int32)
        _decide_zeros(self._stack(), cutoffs, parents)
        return parents


@kernel
def _decide_zeros(stack: np.ndarray, cutoffs: np.ndarray, parents: np.ndarray) -> None:
    """With weight b, residual variance r and precision diagonal d, ρ² = b² / (b² + r·d)."""
    p = len(parents)
    for subset in range(1, (1 << p) - 1):
        size = sweep_to(stack, subset)
        swept, bar = stack[size], cutoffs[size - 1] ** 2
        outside = subset ^ ((1 << p) - 1)
        while outside:
            j = lowest(outside)
            outside &= outside - 1
            family = 0
            for i in range(p):
                square = swept[j, i] * swept[j, i]
                family |= int(square >= bar * (square - swept[j, j] * swept[i, i])) << i
            parents[j, slot(subset, j)] = family & subset


@kernel
def _count_orders(parents: np.ndarray, starts: np.ndarray, counts: np.ndarray) -> None:
    """counts[starts[S] + e] becomes the number of orders of S with e edges. 20! fits in 64 bits."""
    counts[0] = 1
    for subset in range(1, len(starts) - 1):
        rest = subset
        while rest:
            j = lowest(rest)
            rest &= rest - 1
            before = subset ^ (1 << j)
            source = counts[starts[before] : starts[before + 1]]
            target = counts[starts[subset] + size_of(int(np.int64(parents[j, slot(before, j)]))) :]
            for edges in range(len(source)):
                target[edges] += source[edges]


@kernel
def _measure(
    stack: np.ndarray, scales: np.ndarray, parents: np.ndarray, noise: bool, delta: float, cost: np.ndarray
) -> None:
    """Each regression's noise variance, or else its quasi-MCP at λ = 1, which δ = ∞ makes ℓ1."""
    p = len(scales)
    for subset in range((1 << p) - 1):
        swept = stack[sweep_to(stack, subset) if subset else 0]
        for j in range(p):
            if subset >> j & 1:
                continue
            column = slot(subset, j)
            total, rest = 0.0, int(np.int64(parents[j, column]))
            while rest and not noise:
                i = lowest(rest)
                rest &= rest - 1
                size = min(abs(swept[j, i]) * scales[j] / scales[i], delta)
                total += size * (1 - size / (2 * delta))
            cost[j, column] = swept[j, j] * scales[j] ** 2 if noise else total


@kernel
def _smallest_weight(stack: np.ndarray, scales: np.ndarray, is_family: np.ndarray) -> float:
    p = len(scales)
    smallest = np.inf
    for subset in range(1, (1 << p) - 1):
        swept = stack[sweep_to(stack, subset)]
        for j in range(p):
            if not subset >> j & 1 and is_family[j, slot(subset, j)]:
                rest = subset
                while rest:
                    i = lowest(rest)
                    rest &= rest - 1
                    smallest = min(smallest, abs(swept[j, i]) * scales[j] / scales[i])
    return smallest
