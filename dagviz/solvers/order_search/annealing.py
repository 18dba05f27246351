"""The schedule of the order search: descend, anneal in rounds, and polish."""

import math
from collections.abc import Iterator
from itertools import chain

import numpy as np

from dagviz.graphs.constraints import Constraints
from dagviz.scores.local import LocalScore
from dagviz.solvers.order_search.moves import TOLERANCE
from dagviz.solvers.order_search.walks import walk_for

# Temperatures, and the loss at which a move gives up on a direction, are in prices.
_HOT, _COOL, _COLD = 1.8, 0.25, 0.02
_REACH, _FAR = 6.0, 30.0
_LEVELS = 6
# A sweep moves each variable once. A round has one for every two variables, within this range.
_SWEEPS_RANGE = (20, 60)
# Large problems get fewer rounds: as many as anneal this many variables in all, within the range.
_VARIABLES_IN_ALL_ROUNDS, _ROUNDS_RANGE = 800, (3, 8)
# The search ends once so many rounds have arrived at the best score.
_AGREEING_ROUNDS = 3
# In multiplications, roughly. It bounds the time on large, dense graphs.
_WORK_PER_RUN = 1e9


class Annealing:
    """A search for a low local score. Iterate over `steps()`, and ask for `best_dag()` at any time.

    `start` is a DAG that obeys the constraints: at the least, their required edges.
    """

    def __init__(
        self,
        score: LocalScore,
        constraints: Constraints,
        start: np.ndarray,
        rng: np.random.Generator,
        effort: float = 1.0,
    ):
        self._p, self._rng = len(start), rng
        self._effort, self._constrained = effort, constraints.binding
        self._walk = walk_for(score, constraints, start)

    @property
    def best_score(self) -> float:
        return self._walk.best_score

    def best_dag(self) -> np.ndarray:
        places = np.argsort(self._walk.numbering)
        return self._walk.best_dag()[np.ix_(places, places)]

    def steps(self) -> Iterator[float]:
        """Yields the share done, every few hundredths of a second at most."""
        for _ in self._walk.resume():
            yield 0.0
        self._walk.best_score = self._walk.total()
        yield 0.0
        # Small batches let a watcher see the first improvements one by one.
        for _ in self._descend(batch=max(1, self._p // 4)):
            yield 0.0
        yield from self._rounds()
        for _ in chain(self._walk.resume(), self._descend(batch=self._p)):
            yield 1.0

    def _rounds(self) -> Iterator[float]:
        sweeps = self._effort * float(np.clip(self._p / 2, *_SWEEPS_RANGE)) / _LEVELS
        temperatures = np.geomspace(_HOT, _COOL, _LEVELS).tolist()
        rounds = int(np.clip(_VARIABLES_IN_ALL_ROUNDS // self._p, *_ROUNDS_RANGE))
        scores = []
        for round_ in range(rounds):
            if self._constrained and round_:
                # Constraints wall orders off by losses that annealing cannot climb, so shuffle first.
                for _ in self._run(self._sweeps(3), math.inf, math.inf):
                    yield round_ / rounds
            for level, heat in enumerate(temperatures):
                for _ in self._run(self._sweeps(sweeps), heat, _REACH):
                    yield (round_ + level / _LEVELS) / rounds
            for _ in self._descend(batch=self._p):
                yield (round_ + 1) / rounds
            scores.append(self._walk.total())
            good_enough = self.best_score + 2 * TOLERANCE * self._walk.price
            if sum(score <= good_enough for score in scores) >= _AGREEING_ROUNDS:
                return

    def _descend(self, batch: int) -> Iterator[None]:
        """Exchange parents, move every variable twice to about its best place, and exchange again."""
        for heat in (0.0, _COLD, _COLD, 0.0):
            nodes = self._rng.permutation(self._p)
            for first in range(0, self._p, batch):
                yield from self._run(nodes[first : first + batch], heat, _FAR)

    def _sweeps(self, count: float) -> np.ndarray:
        return self._rng.permutation(self._p)[np.arange(math.ceil(count * self._p)) % self._p]

    def _run(self, nodes: np.ndarray, heat: float, reach: float) -> Iterator[None]:
        chances = self._rng.random(len(nodes))
        budget = _WORK_PER_RUN * max(self._effort, 1)
        while len(nodes) and budget > 0:
            done, work = self._walk.advance(nodes, chances, heat, reach)
            nodes, chances, budget = nodes[done:], chances[done:], budget - work
            yield
