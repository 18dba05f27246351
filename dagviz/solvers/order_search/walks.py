"""An order of the variables with each one's parents, and the steps that change them.

`AnyScoreWalk` asks a local score for each cost. `GaussianWalk` takes the same steps in compiled code, where
a regression gains or loses a parent without being fitted again. `CountedWalk` does so for categories.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from dagviz.graphs.constraints import Constraints
from dagviz.graphs.dag import bits, from_parents, to_parents, topological_order
from dagviz.scores.gaussian import GaussianScore
from dagviz.scores.local import LocalScore
from dagviz.scores.multinomial import MultinomialScore
from dagviz.solvers.order_search import counted_moves as counted
from dagviz.solvers.order_search.moves import TOLERANCE, Places, advance, draw_place
from dagviz.solvers.order_search.tables import Tables, cost, load, resize
from dagviz.solvers.unit_free import pivoted_order

# Under this range every edge pays, and above it no Gaussian one does.
_PRICE_RANGE = (1e-12, 18.0)
_COSTS_KEPT = 1 << 19


class Walk(ABC):
    """Its variable k is the score's variable `numbering[k]`, in every node and DAG that it takes or gives."""

    numbering: np.ndarray
    price: float
    best_score = math.inf

    @abstractmethod
    def best_dag(self) -> np.ndarray:
        """The one that scored `best_score`; at first, the start."""

    @abstractmethod
    def total(self) -> float:
        """The score of the DAG at which it stands."""

    @abstractmethod
    def resume(self) -> Iterator[None]:
        """Go to the best DAG, in short steps."""

    @abstractmethod
    def advance(self, nodes: np.ndarray, chances: np.ndarray, heat: float, reach: float) -> tuple[int, float]:
        """Move the first few `nodes`, each to a place drawn by its chance; with no heat, exchange parents.

        Heat and reach are in prices. Returns how many nodes were done, and the multiplications, if known.
        """


def walk_for(score: LocalScore, constraints: Constraints, start: np.ndarray) -> Walk:
    if isinstance(score, GaussianScore):
        return GaussianWalk(score, constraints, start)
    if isinstance(score, MultinomialScore) and len(start) <= counted.MOST_VARIABLES:
        return CountedWalk(score, constraints, start)
    return AnyScoreWalk(score, constraints, start)


class GaussianWalk(Walk):
    def __init__(self, score: GaussianScore, constraints: Constraints, start: np.ndarray):
        self.numbering = order = pivoted_order(score.data.correlation)
        self.price, self._p = float(np.clip(score.price, *_PRICE_RANGE)), len(order)
        self._tables = Tables.empty(score, order, constraints.permuted(order), self.price)
        self._places, self._best = Places.empty(self._p), _parent_lists(start[np.ix_(order, order)])

    def best_dag(self) -> np.ndarray:
        listed = np.arange(self._p) < self._best[:, :1]
        dag = np.zeros((self._p, self._p), dtype=bool)
        dag[self._best[:, 1:][listed], listed.nonzero()[0]] = True
        return dag

    def total(self) -> float:
        return float(self._places.costs.sum())

    def resume(self) -> Iterator[None]:
        dag = self.best_dag()
        self._places.order[:] = topological_order(dag)
        lists = _parent_lists(dag)
        for node in range(self._p):
            resize(self._tables, node, 0)
        for node in range(self._p):
            load(self._tables, node, lists, node)
            self._places.costs[node] = cost(self._tables, node, node, self.price)
            yield

    def advance(self, nodes: np.ndarray, chances: np.ndarray, heat: float, reach: float) -> tuple[int, float]:
        done, work, self.best_score = advance(
            self._tables, self._places, nodes, chances, self.price, heat, reach, self._best, self.best_score
        )
        return done, work


def _parent_lists(dag: np.ndarray) -> np.ndarray:
    """A row for each variable: its number of parents, then the parents."""
    lists = np.column_stack([dag.sum(axis=0), np.argsort(~dag.T, axis=1, kind="stable")])
    return lists.astype(np.uint32, order="C")


class CountedWalk(Walk):
    def __init__(self, score: MultinomialScore, constraints: Constraints, start: np.ndarray):
        score.check_required(constraints)
        self.numbering = order = score.tie_order()
        self.price, rules = max(score.price, _PRICE_RANGE[0]), constraints.permuted(order)
        rows = score.rows._replace(codes=score.rows.codes[order], levels=score.rows.levels[order])
        self._search = search = counted.Search.empty(
            rows, score.bases[order], float(score.price), TOLERANCE * self.price
        )
        search.sets[counted.ALLOWED] = to_parents(rules.allowed)
        search.sets[counted.REQUIRED] = search.sets[counted.BEST] = to_parents(rules.required)
        for node, parents in enumerate(to_parents(start[np.ix_(order, order)])):
            if counted.cost(search, node, parents) < math.inf:
                search.sets[counted.BEST, node] = parents

    def best_dag(self) -> np.ndarray:
        return from_parents(self._search.sets[counted.BEST].tolist())

    def total(self) -> float:
        families = enumerate(self._search.sets[counted.PARENTS].tolist())
        return sum(counted.cost(self._search, node, parents) for node, parents in families)

    def resume(self) -> Iterator[None]:
        self._search.order[:] = topological_order(self.best_dag())
        self._search.sets[counted.PARENTS] = self._search.sets[counted.BEST]
        yield

    def advance(self, nodes: np.ndarray, chances: np.ndarray, heat: float, reach: float) -> tuple[int, float]:
        done, self.best_score = counted.advance(
            self._search, nodes, chances, heat * self.price, reach * self.price, self.best_score
        )
        return done, 0.0


class _Stop(NamedTuple):
    """A place that a moving variable could take."""

    loss: float
    """The rise in the score."""
    mover_parents: int
    passed: int
    """The variable that it passed to get there."""
    passed_parents: int


class AnyScoreWalk(Walk):
    """Parents come and go one at a time, so two that help only together may be missed."""

    def __init__(self, score: LocalScore, constraints: Constraints, start: np.ndarray):
        score.check_required(constraints)
        self.numbering = order = score.tie_order()
        self.price = max(score.price, _PRICE_RANGE[0])
        self._tie, own = TOLERANCE * self.price, order.tolist()
        rules = constraints.permuted(order)
        self._allowed, self._required = to_parents(rules.allowed), to_parents(rules.required)

        @lru_cache(_COSTS_KEPT)
        def cost_of(node: int, parents: int) -> float:
            if parents.bit_count() > score.most_parents:
                return math.inf
            return score.cost(own[node], sum(1 << own[i] for i in bits(parents)))

        self._cost = cost_of
        self._best = [
            parents if cost_of(node, parents) < math.inf else self._required[node]
            for node, parents in enumerate(to_parents(start[np.ix_(order, order)]))
        ]
        self._order: list[int] = []
        self._parents: list[int] = []

    def best_dag(self) -> np.ndarray:
        return from_parents(self._best)

    def total(self) -> float:
        return sum(self._cost(node, parents) for node, parents in enumerate(self._parents))

    def resume(self) -> Iterator[None]:
        self._order, self._parents = topological_order(self.best_dag()), self._best.copy()
        yield

    def advance(self, nodes: np.ndarray, chances: np.ndarray, heat: float, reach: float) -> tuple[int, float]:
        home = self._order.index(nodes[0])
        if heat > 0:
            self._move(home, heat * self.price, reach * self.price, chances[0])
        else:
            self._exchange(home)
        if (total := self.total()) < self.best_score - self._tie:
            self.best_score, self._best = total, self._parents.copy()
        return 1, 0.0

    def _before(self, place: int) -> int:
        return sum(1 << node for node in self._order[:place])

    def _move(self, home: int, temperature: float, reach: float, chance: float) -> None:
        earlier, later = (list(self._explore(home, step, reach)) for step in (-1, 1))
        losses = np.array([*(stop.loss for stop in earlier[::-1]), 0.0, *(stop.loss for stop in later)])
        losses[np.abs(losses) <= self._tie] = 0
        shift = draw_place(losses, 0, len(losses) - 1, temperature, chance) - len(earlier)
        node = self._order.pop(home)
        self._order.insert(home + shift, node)
        for stop in (later if shift > 0 else earlier)[: abs(shift)]:
            self._parents[node], self._parents[stop.passed] = stop.mover_parents, stop.passed_parents

    def _explore(self, home: int, step: int, reach: float) -> Iterator[_Stop]:
        """Try places in one direction until the loss passes `reach`."""
        node, before, loss = self._order[home], self._before(home), 0.0
        parents = self._parents[node]
        for other in self._order[home + 1 :] if step > 0 else self._order[:home][::-1]:
            first, second = (node, other) if step > 0 else (other, node)
            if loss >= reach or self._required[second] >> first & 1:
                return
            before_other = before if step > 0 else before ^ 1 << other | 1 << node
            before ^= 1 << other
            parents, own_loss = self._after_passing(node, parents, before, other)
            theirs, their_loss = self._after_passing(other, self._parents[other], before_other, node)
            loss += own_loss + their_loss
            yield _Stop(loss, parents, other, theirs)

    def _after_passing(self, node: int, parents: int, before: int, other: int) -> tuple[int, float]:
        """The new parents and the rise in their cost, once `other` has joined or left those `before`."""
        bit = 1 << other
        if not (parents | before & self._allowed[node]) & bit:
            return parents, 0.0
        old = self._cost(node, parents)
        if before & bit and self._cost(node, parents | bit) >= old - self._tie:
            return parents, 0.0
        parents = self._settle(node, parents ^ bit, before)
        return parents, self._cost(node, parents) - old

    def _exchange(self, place: int) -> None:
        """Settle a variable's parents, then see whether others would do better than any one of them."""
        node, before = self._order[place], self._before(place)
        parents = self._settle(node, self._parents[node], before)
        for barred in bits(parents & ~self._required[node]):
            others = self._settle(node, parents & ~(1 << barred), before ^ 1 << barred)
            others = self._settle(node, others, before)
            if self._cost(node, others) < self._cost(node, parents) - self._tie:
                parents = others
        self._parents[node] = parents

    def _settle(self, node: int, parents: int, before: int) -> int:
        """Drop the parent, or else add the one, that lowers the cost most, until none does."""
        optional = before & self._allowed[node] & ~self._required[node]
        while True:
            better = self._best_change(node, parents, optional & parents)
            if better == parents:
                better = self._best_change(node, parents, optional & ~parents)
            if better == parents:
                return parents
            parents = better

    def _best_change(self, node: int, parents: int, candidates: int) -> int:
        best, least = parents, self._cost(node, parents)
        for other in bits(candidates):
            if (changed := self._cost(node, parents ^ 1 << other)) < least - self._tie:
                best, least = parents ^ 1 << other, changed
        return best
