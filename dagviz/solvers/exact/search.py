"""The dynamic programme: each variable's best parents within each set, then each set's best order."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from dagviz.errors import MAX_SUBSET_VARIABLES, InputError, check_number, check_positive, check_size
from dagviz.graphs.constraints import Constraints
from dagviz.graphs.dag import check_dag, to_parents
from dagviz.graphs.orders import distinct_dags
from dagviz.graphs.subsets import cheapest_sinks, extend_cheapest_orders, subset_at
from dagviz.models.covariance import Covariance
from dagviz.scores.edge_count import certificate_bound, default_price
from dagviz.scores.penalties import edge_price
from dagviz.solvers.exact.kernels import (
    add_fits,
    half_log_determinants,
    peel_sinks,
    subtract_rebates,
    take_best_subsets,
)

# Polishing every fit takes a fraction of a second up to here; beyond, only the winner is polished.
_MOST_POLISHED_VARIABLES = 12
_SWEEPS_FOR_EACH_FIT = 200
_SETS_BETWEEN_PAUSES = 1 << 15
_POLISHED_SETS_BETWEEN_PAUSES = 1 << 7


class Pricing(NamedTuple):
    price: float
    quasi_mcp: tuple[float, float] | None
    """λ and δ; None for the edge-count score."""
    certified: bool


def choose_pricing(data: Covariance, price: float | None, lam: float | None, delta: float | None) -> Pricing:
    check_size(len(data.names), MAX_SUBSET_VARIABLES, "The exact search")
    if lam is None and delta is None:
        price = default_price(data.n) if price is None else check_number(price, "The price", 0, 1e100)
        return Pricing(price, None, True)
    if price is not None:
        raise InputError("Give either a price, or lam and delta, which set the price to λδ/2.")
    if len(data.groups()) > 1:
        raise InputError("With conditions, the exact search takes a price, and not lam and delta.")
    if lam is None or delta is None:
        raise InputError("The quasi-MCP score needs both lam and delta.")
    lam, delta = check_number(lam, "λ", 0), check_positive(delta, "δ")
    price = check_number(edge_price(lam, delta), "The price λδ/2", 0, 1e100)
    return Pricing(price, (lam, delta), lam == 0 or lam / delta > certificate_bound(data))


class ExactSearch:
    """Exhaust `steps()`, then ask for one optimal DAG or for all of them.

    A required edge pays the full price whatever its weight, so that nothing pulls it to zero.
    """

    def __init__(self, data: Covariance, constraints: Constraints, pricing: Pricing, ties: bool = False):
        p = len(data.names)
        if constraints.required.any():
            check_dag(constraints.required, data.names)
            for i, j in np.argwhere(constraints.required & ~constraints.allowed)[:1]:
                raise InputError(
                    f"The edge {data.names[i]} → {data.names[j]} is both required and forbidden."
                )
        # Ties are broken by index, so sort the variables by something that ignores units and column order.
        order = np.argsort(-np.square(data.correlation).sum(axis=0).round(9), kind="stable")
        self._sorted, self._places = (order[:, None], order), np.argsort(order)
        self._data, self._pricing = data, pricing
        self._required = to_parents(constraints.required[self._sorted])
        self._barred = to_parents(~constraints.allowed[self._sorted])
        self._tolerance = min(max(pricing.price / 200, 1e-13), 1e-10)
        self._cost, self._total = np.zeros((p, 1 << p - 1)), np.zeros(1 << p)
        # For each variable, the parent sets that none of their subsets beats.
        self._unbeaten: list[np.ndarray] | None = [] if ties else None

    def steps(self) -> Iterator[float]:
        """Do the work in short steps, yielding the share that is done."""
        cost, total, p = self._cost, self._total, len(self._cost)
        done = 0.0
        # Under the certificate no optimum has a weight under δ, so the full price is the true penalty.
        if self._pricing.quasi_mcp and not self._pricing.certified:
            done = 0.7
            yield from (done * share for share in self._charge_small_weights(*self._pricing.quasi_mcp))
        halves = np.zeros(len(total))
        bases, latest = [self._data.bases[j] for j in self._sorted[1]], None
        for j, (row, base) in enumerate(zip(cost, bases, strict=True)):
            yield done + (1 - done) * 0.7 * j / p
            if base is not latest:
                half_log_determinants(self._stack((latest := base).correlation), halves)
                halves *= (base.n or 1) / (self._data.n or 1)
            add_fits(row, j, halves, self._pricing.price, self._barred[j], self._required[j])
            if self._unbeaten is None:
                take_best_subsets(row)
            else:
                own = row.copy()
                take_best_subsets(row)
                self._unbeaten.append(np.flatnonzero(own <= row + self._tolerance))
        for start in range(1, len(total), 2 * _SETS_BETWEEN_PAUSES):
            yield done + (1 - done) * (0.7 + 0.3 * start / len(total))
            extend_cheapest_orders(cost, total, start, min(start + 2 * _SETS_BETWEEN_PAUSES, len(total)))

    def best_dag(self) -> np.ndarray:
        dag = np.zeros(self._data.matrix.shape, dtype=bool)
        peel_sinks(self._cost, self._total, self._tolerance, dag)
        return self._unsorted(dag)

    def best_dags(self) -> Iterator[np.ndarray]:
        """Needs `ties`."""
        nodes = np.arange(len(self._cost))[:, None]
        for parents in distinct_dags(cheapest_sinks(self._cost, self._total, self._tolerance), self._choices):
            yield self._unsorted(np.array(parents) >> nodes & 1 == 1)

    def _choices(self, j: int, columns: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
        assert self._unbeaten is not None
        best, unbeaten = self._cost[j, columns], self._unbeaten[j]
        levels, costs = np.unique(best), self._cost[j, unbeaten]
        nearest = levels[np.searchsorted(levels, costs, side="right") - 1]
        for column in unbeaten[np.abs(costs - nearest) <= self._tolerance].tolist():
            taken = (columns & column == column) & (self._cost[j, column] <= best + self._tolerance)
            if taken.any():
                yield subset_at(column, j), taken

    def _charge_small_weights(self, lam: float, delta: float) -> Iterator[float]:
        polishing = len(self._cost) <= _MOST_POLISHED_VARIABLES
        sweeps = _SWEEPS_FOR_EACH_FIT if polishing else 0
        stride = _POLISHED_SETS_BETWEEN_PAUSES if polishing else _SETS_BETWEEN_PAUSES
        stack, required, end = self._stack(self._data.matrix), np.array(self._required), len(self._total) - 1
        for start in range(1, end, stride):
            yield (start - 1) / end
            subtract_rebates(self._cost, stack, required, lam, delta, sweeps, start, min(start + stride, end))

    def _stack(self, matrix: np.ndarray) -> np.ndarray:
        return np.repeat(matrix[self._sorted][None], len(matrix) + 1, axis=0)

    def _unsorted(self, dag: np.ndarray) -> np.ndarray:
        return dag[self._places[:, None], self._places]
