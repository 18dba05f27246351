"""The dynamic programme: each variable's best parents within each set, then each set's best order."""

from collections.abc import Iterator

import numpy as np

from dagviz.errors import MAX_SUBSET_VARIABLES, InputError, check_size
from dagviz.graphs.constraints import Constraints
from dagviz.graphs.dag import check_dag
from dagviz.graphs.orders import distinct_dags
from dagviz.graphs.subsets import cheapest_sinks, empty_table, extend_cheapest_orders, subset_at
from dagviz.scores.local import LocalScore
from dagviz.solvers.exact.kernels import peel_sinks, take_best_subsets

_SETS_BETWEEN_PAUSES = 1 << 16


class ExactSearch:
    """The optimum of any local score. Exhaust `steps()`, then ask for one optimal DAG or for all of them."""

    def __init__(self, score: LocalScore, constraints: Constraints, ties: bool = False):
        names = score.names
        check_size(len(names), MAX_SUBSET_VARIABLES, "The exact search")
        if constraints.required.any():
            check_dag(constraints.required, names)
            for i, j in np.argwhere(constraints.required & ~constraints.allowed)[:1]:
                raise InputError(f"The edge {names[i]} → {names[j]} is both required and forbidden.")
        self._score, self._constraints, self._tolerance = score, constraints, score.tolerance
        # Ties are broken by index, so the tables have the variables in the score's own order.
        self._order = score.tie_order()
        self._places = np.argsort(self._order)
        self._cost, self._total = empty_table(len(names)), np.zeros(1 << len(names))
        # For each variable, the parent sets that none of their subsets beats.
        self._unbeaten: list[np.ndarray] | None = [] if ties else None

    @property
    def best_score(self) -> float:
        return float(self._total[-1])

    def steps(self) -> Iterator[float]:
        """Do the work in short steps, yielding the share that is done."""
        cost, total = self._cost, self._total
        for done in self._score.fill(cost, self._order, self._constraints):
            yield 0.6 * done
        for j, row in enumerate(cost):
            if len(row) >= _SETS_BETWEEN_PAUSES:
                yield 0.6 + 0.2 * j / len(cost)
            if self._unbeaten is None:
                take_best_subsets(row)
            else:
                own = row.copy()
                take_best_subsets(row)
                self._unbeaten.append(np.flatnonzero(own <= row + self._tolerance))
        for start in range(1, len(total), _SETS_BETWEEN_PAUSES):
            yield 0.8 + 0.2 * start / len(total)
            extend_cheapest_orders(cost, total, start, min(start + _SETS_BETWEEN_PAUSES, len(total)))

    def best_dag(self) -> np.ndarray:
        dag = np.zeros((len(self._cost),) * 2, dtype=bool)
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

    def _unsorted(self, dag: np.ndarray) -> np.ndarray:
        return dag[self._places[:, None], self._places]
