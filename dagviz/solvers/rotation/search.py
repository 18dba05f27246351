"""The state of a sparse rotation, on variables in their canonical order and in correlation units."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from dagviz.solvers.rotation.blocks import choose_block
from dagviz.solvers.rotation.factor import Factor, whitening
from dagviz.solvers.rotation.rounding import prune, straighten
from dagviz.solvers.rotation.turning import anneal

# Heats are in entries of the factor: turning an edge round needs one more of them on the way.
_FIRST_HEATS, _BLOCK_HEATS = (0.4, 0.0), (0.8, 0.1)
_BLOCK_STEPS, _BLOCK_SIZES = 100, (4, 10)
# At the default price, that is a width of about 1/√n. Outside the range, steps stall or edges blur.
_WIDTH_PER_ROOT_PRICE, _WIDTHS = 0.38, (0.008, 0.08)
_WIDEST = 0.15
_MOST_NEW_PARENTS, _LEAST_PROMISE = 2, 1.5
_NOISE_OFFSETS = 1 << 15


class Spin(NamedTuple):
    """A rotation's start and its random numbers, by which it can be run in parts, and again."""

    start: Factor
    later: np.ndarray
    """Which other variables must stay after those whose equations turn."""
    width: float
    heats: np.ndarray
    offsets: np.ndarray


class Rotation:
    def __init__(self, correlation: np.ndarray, rules: np.ndarray, price: float, rng: np.random.Generator):
        self._correlation, self._rules, self._price, self._rng = correlation, rules, price, rng
        self._p = p = len(correlation)
        self.width = float(np.clip(_WIDTH_PER_ROOT_PRICE * math.sqrt(price), *_WIDTHS))
        self._noise = rng.standard_normal(_NOISE_OFFSETS + p * p // 2)
        self.dag, self._order = np.zeros((p, p), dtype=bool), np.arange(p)
        self._costs = np.full(p, np.inf)

    @property
    def score(self) -> float:
        return float(self._costs.sum())

    def whole(self) -> Spin:
        """Of all equations. Large models get fewer steps, and leave more to their blocks."""
        steps = int(np.clip(8e7 / self._p**3, 60, 50 * min(self._p, 20)))
        return self._spin(
            Factor.symmetric(self._correlation), np.zeros(self._p, bool), self.width, _FIRST_HEATS, steps
        )

    def block(self) -> Spin:
        """Of the equations of a random neighbourhood of the current DAG."""
        inside, below = np.zeros((2, self._p), dtype=bool)
        chances = self._rng.random(self._rng.integers(*_BLOCK_SIZES, endpoint=True))
        choose_block(self.dag, self._order, int(self._rng.integers(self._p)), chances, inside, below)
        block, is_parent = self._order[inside[self._order]], self.dag[:, inside].any(axis=1) & ~inside
        parents, strangers = np.flatnonzero(is_parent), np.flatnonzero(~below & ~is_parent)
        parents = np.concatenate([parents, self._promising(strangers, parents, block)])
        start = Factor.triangular(self._correlation, parents, block)
        # A narrow width tells weak edges from noise, and a wide one feels a cancellation from afar.
        width = self.width * (_WIDEST / self.width) ** self._rng.random() ** 2
        return self._spin(start, below & ~inside, width, _BLOCK_HEATS, _BLOCK_STEPS)

    def turned(self, spin: Spin, pauses: list[int]) -> Iterator[Factor]:
        """The factor after each of so many steps, and at the end. Pauses do not change the path."""
        factor = spin.start._replace(columns=spin.start.columns.copy())
        velocity, taken = np.zeros((len(factor.columns),) * 2), 0
        for pause in (*pauses, len(spin.heats)):
            part = slice(taken, taken := pause)
            anneal(factor.columns, velocity, spin.width, spin.heats[part], self._noise, spin.offsets[part])
            yield factor

    def settle(self, spin: Spin, factor: Factor, patience: float = 0) -> None:
        """Make the factor acyclic, refit and prune. Keep that unless it loses more than `patience` prices."""
        m, among = len(factor.columns), factor.variables
        order = np.empty(m, np.int64)
        straighten(factor.columns.copy(), self._rules[among[:m, None], among[:m]], order)
        block = among[order]
        variables = np.concatenate([among[m:], block])
        square, first = (variables[:, None], variables), len(variables) - m
        dag, costs = np.zeros((len(variables),) * 2, dtype=bool), np.zeros(len(variables))
        prune(self._correlation[square], self._rules[square], first, self._price, dag, costs)
        if costs.sum() - self._costs[block].sum() <= self._price * (1e-4 + patience):
            self.dag[:, block], self._costs[block] = False, costs[first:]
            self.dag[variables[:, None], block] = dag[:, first:]
            order, earlier = self._order, ~spin.later
            earlier[block] = False
            self._order = np.concatenate([order[earlier[order]], block, order[spin.later[order]]])

    def _spin(
        self, start: Factor, later: np.ndarray, width: float, heats: tuple[float, float], steps: int
    ) -> Spin:
        return Spin(
            start, later, width, np.linspace(*heats, steps), self._rng.integers(_NOISE_OFFSETS, size=steps)
        )

    def _promising(self, strangers: np.ndarray, parents: np.ndarray, block: np.ndarray) -> np.ndarray:
        """Those along whose zero weights into the block the likelihood falls most steeply."""
        if not len(strangers):
            return strangers
        known = np.concatenate([parents, block])
        squares = (whitening(self._correlation, known) @ self._correlation[known[:, None], strangers]) ** 2
        unexplained = np.maximum(1 - squares[: len(parents)].sum(axis=0), math.ulp(1))
        gains = squares[len(parents) :].sum(axis=0) / unexplained
        steepest = np.argsort(-gains, kind="stable")[:_MOST_NEW_PARENTS]
        return strangers[steepest[gains[steepest] > _LEAST_PROMISE * self._price]]
