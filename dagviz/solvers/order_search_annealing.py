"""The schedule of the order search: descend, anneal in rounds, and polish."""

from collections.abc import Iterator

import numpy as np

from dagviz.graphs.constraints import Constraints
from dagviz.graphs.dag import topological_order
from dagviz.solvers.order_search_moves import Walk, advance
from dagviz.solvers.order_search_tables import Tables, cost, load, resize

# Temperatures and reaches are in prices.
_HOT, _COOL, _COLD = 1.5, 0.3, 0.02
_REACH, _FAR = 6.0, 30.0
_ROUNDS = 2
_SWEEPS = 100
_LEVELS = 12
# Under this range every edge pays, and above it none does.
_PRICE_RANGE = (1e-12, 18.0)


class Annealing:
    """A search from `start`. Iterate over `steps()`, and ask for `best_dag()` at any time."""

    def __init__(
        self,
        correlation: np.ndarray,
        constraints: Constraints,
        start: np.ndarray,
        price: float,
        rng: np.random.Generator,
    ):
        self._p, self._price, self._rng = len(start), float(np.clip(price, *_PRICE_RANGE)), rng
        self._tables, self._walk = Tables.empty(correlation, constraints), Walk.empty(self._p)
        self._best_parents = _parent_lists(start)
        self.best_score = np.inf

    def best_dag(self) -> np.ndarray:
        listed = np.arange(self._p) < self._best_parents[:, :1]
        dag = np.zeros((self._p, self._p), dtype=bool)
        dag[self._best_parents[:, 1:][listed], listed.nonzero()[0]] = True
        return dag

    def steps(self, effort: float) -> Iterator[float]:
        """Yields the share done, every few hundredths of a second at most."""
        for _ in self._resume(self.best_dag()):
            yield 0.0
        self.best_score = float(self._walk.costs.sum())
        for _ in self._descend(max(1, self._p // 4)):
            yield 0.0
        for round_ in range(_ROUNDS):
            for level, heat in enumerate(np.geomspace(_HOT, _COOL, _LEVELS)):
                for _ in self._run(self._sweeps(effort * _SWEEPS / _LEVELS), heat, _REACH):
                    yield (round_ + level / _LEVELS) / _ROUNDS
            for _ in self._descend(self._p):
                yield (round_ + 1) / _ROUNDS
        for _ in self._resume(self.best_dag()):
            yield 1.0
        for _ in self._descend(self._p):
            yield 1.0

    def _resume(self, dag: np.ndarray) -> Iterator[None]:
        self._walk.order[:] = topological_order(dag)
        lists = _parent_lists(dag)
        for node in range(self._p):
            resize(self._tables, node, 0)
        for node in range(self._p):
            load(self._tables, node, lists, node)
            self._walk.costs[node] = cost(self._tables, node, node, self._price)
            yield

    def _descend(self, size: int) -> Iterator[None]:
        for heat in (0.0, _COLD, _COLD, 0.0):
            nodes = self._sweeps(1)
            for first in range(0, self._p, size):
                yield from self._run(nodes[first : first + size], heat, _FAR)

    def _sweeps(self, count: float) -> np.ndarray:
        return np.resize(self._rng.permutation(self._p), int(count * self._p) + 0)

    def _run(self, nodes: np.ndarray, heat: float, reach: float) -> Iterator[None]:
        chances = self._rng.random(len(nodes))
        while len(nodes):
            done, _, self.best_score = advance(
                self._tables,
                self._walk,
                nodes,
                chances,
                self._price,
                heat,
                reach,
                self._best_parents,
                self.best_score,
            )
            nodes, chances = nodes[done:], chances[done:]
            yield


def _parent_lists(dag: np.ndarray) -> np.ndarray:
    """A row for each variable: its number of parents, then the parents."""
    lists = np.column_stack([dag.sum(axis=0), np.argsort(~dag.T, axis=1, kind="stable")])
    return lists.astype(np.uint32, order="C")
