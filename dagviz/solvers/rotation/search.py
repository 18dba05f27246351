"""The state of a sparse rotation, on variables in their canonical order and in correlation units."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from dagviz.jit import kernel
from dagviz.solvers.rotation.blocks import append, choose_block, with_parents
from dagviz.solvers.rotation.factor import Factor, triangular
from dagviz.solvers.rotation.rounding import prune, straighten
from dagviz.solvers.rotation.turning import anneal

# Heats are in entries of the factor: turning an edge round needs one more of them on the way.
_FIRST_HEATS, _BLOCK_HEATS = (0.4, 0.0), (2.0, 0.1)
# Many short, hot spins leave a local minimum sooner than a few long ones.
_BLOCK_STEPS, _BLOCK_SIZES = 32, (4, 8)
# At the default price, that is a width of about 1/√n. Outside the range, steps stall or edges blur.
_WIDTH_PER_ROOT_PRICE, _WIDTHS = 0.38, (0.008, 0.08)
_WIDEST = 0.12
# In prices: the mean loss that the first block may bring, and the least change that is not a tie.
_PATIENCE, _TIE = 1.7, 1e-4
_NOISE_OFFSETS = 1 << 15


class Spin(NamedTuple):
    """A rotation's start and its random numbers, by which it can be run in parts, and again."""

    start: Factor
    later: np.ndarray
    """Which other variables must stay after those whose equations turn."""
    width: float
    heats: np.ndarray
    offsets: np.ndarray


class _State(NamedTuple):
    correlation: np.ndarray
    rules: np.ndarray
    price: float
    dag: np.ndarray
    order: np.ndarray
    costs: np.ndarray
    """Each variable's term of the edge-count score."""


class Rotation:
    def __init__(self, correlation: np.ndarray, rules: np.ndarray, price: float, rng: np.random.Generator):
        p = len(correlation)
        self.width = float(np.clip(_WIDTH_PER_ROOT_PRICE * math.sqrt(price), *_WIDTHS))
        self.dag = np.zeros((p, p), dtype=bool)
        self._rng, self._noise = rng, rng.standard_normal(_NOISE_OFFSETS + p * p // 2)
        correlation, rules = np.ascontiguousarray(correlation), np.ascontiguousarray(rules)
        self._state = _State(correlation, rules, price, self.dag, np.arange(p), np.full(p, np.inf))

    @property
    def score(self) -> float:
        return float(self._state.costs.sum())

    def whole(self) -> Spin:
        """Of all equations. Large models get fewer steps, and leave more to their blocks."""
        p = len(self.dag)
        steps = int(np.clip(8e7 / p**3, 60, 50 * min(p, 20)))
        start = Factor.symmetric(self._state.correlation)
        return Spin(start, np.zeros(p, bool), self.width, *_schedule(_FIRST_HEATS, steps, self._rng))

    def turned(self, spin: Spin, pauses: list[int]) -> Iterator[Factor]:
        """The factor after each of so many steps, and at the end. Pauses do not change the path."""
        factor = spin.start._replace(columns=spin.start.columns.copy())
        velocity, taken = np.zeros((len(factor.columns),) * 2), 0
        for pause in (*pauses, len(spin.heats)):
            part = slice(taken, taken := pause)
            anneal(factor.columns, velocity, spin.width, spin.heats[part], self._noise, spin.offsets[part])
            yield factor

    def settle(self, spin: Spin, factor: Factor) -> None:
        _settle(self._state, spin, factor.columns.copy(), 0.0)

    def reheat(self, first: int, last: int, blocks: int, lowest: float) -> tuple[int, Spin | None]:
        """Blocks `first` to `last` of so many, or until one brings the score under `lowest`.

        Returns the number of the next block, and the spin that did so.
        """
        goal = lowest - _TIE * self._state.price
        number, spin = _reheat(self._state, self.width, self._noise, self._rng, first, last, blocks, goal)
        return number, spin if self.score < goal else None


@kernel
def _reheat(
    state: _State,
    width: float,
    noise: np.ndarray,
    rng: np.random.Generator,
    number: int,
    last: int,
    blocks: int,
    goal: float,
) -> tuple[int, Spin]:
    while True:
        spin = _block(state, width, rng)
        columns, m = spin.start.columns.copy(), len(spin.start.columns)
        anneal(columns, np.zeros((m, m)), spin.width, spin.heats, noise, spin.offsets)
        # Early on, a worse graph is kept now and then, as a way out of a local minimum.
        _settle(state, spin, columns, -_PATIENCE * (1 - number / blocks) * math.log(1 - rng.random()))
        number += 1
        if number >= last or state.costs.sum() < goal:
            return number, spin


@kernel
def _block(state: _State, width: float, rng: np.random.Generator) -> Spin:
    """Of the equations of a random neighbourhood of the current DAG."""
    fewest, most = _BLOCK_SIZES
    seed, size = int(rng.random() * len(state.dag)), fewest + int(rng.random() * (most + 1 - fewest))
    inside, below = choose_block(state.dag, state.order, seed, size, rng)
    variables, first = with_parents(state.correlation, state.dag, state.order, inside, below, state.price)
    for variable in variables:
        below[variable] = False
    # A narrow width tells weak edges from noise, and a wide one feels a cancellation from afar.
    width *= (_WIDEST / width) ** rng.random()
    heats, offsets = _schedule(_BLOCK_HEATS, _BLOCK_STEPS, rng)
    return Spin(triangular(state.correlation, variables, first), below, width, heats, offsets)


@kernel
def _schedule(
    ends: tuple[float, float], steps: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    heats, offsets = np.empty(steps), np.empty(steps, np.int64)
    for step in range(steps):
        heats[step] = ends[1] + (ends[0] - ends[1]) * (steps - 1 - step) / (steps - 1)
        offsets[step] = int(rng.random() * _NOISE_OFFSETS)
    return heats, offsets


@kernel
def _settle(state: _State, spin: Spin, columns: np.ndarray, patience: float) -> None:
    """Make the columns acyclic, refit and prune. Keep that unless it loses more than `patience` prices."""
    among, (m, size) = spin.start.variables, columns.shape
    places, variables, first = np.empty(m, np.int64), np.empty(size, np.int64), size - m
    straighten(columns, _square(state.rules, among[:m]), places)
    for i in range(size):
        variables[i] = among[m + i] if i < first else among[places[i - first]]
    dag, costs, loss = np.zeros((size, size), np.bool_), np.zeros(size), 0.0
    correlation, rules = _square(state.correlation, variables), _square(state.rules, variables)
    prune(correlation, rules, first, state.price, dag, costs)
    for j in range(first, size):
        loss += costs[j] - state.costs[variables[j]]
    if loss <= state.price * (_TIE + patience):
        for j in range(first, size):
            state.costs[variables[j]] = costs[j]
            for i in range(len(state.dag)):
                state.dag[i, variables[j]] = False
            for i in range(j):
                state.dag[variables[i], variables[j]] = dag[i, j]
        _keep_topological(state.order, variables[first:], spin.later)


@kernel
def _keep_topological(order: np.ndarray, block: np.ndarray, later: np.ndarray) -> None:
    before, earlier = order.copy(), np.empty(len(order), np.bool_)
    for i in range(len(order)):
        earlier[i] = not later[i]
    for variable in block:
        earlier[variable] = False
    count = append(order, 0, before, earlier)
    for j in range(len(block)):
        order[count + j] = block[j]
    append(order, count + len(block), before, later)


@kernel
def _square(matrix: np.ndarray, variables: np.ndarray) -> np.ndarray:
    part = np.empty((len(variables), len(variables)), matrix.dtype)
    for i in range(len(variables)):
        for j in range(len(variables)):
            part[i, j] = matrix[variables[i], variables[j]]
    return part
