"""What a change of units does to each method, and to the scores that they minimise."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from dagviz.demonstrations.best_found import best_found
from dagviz.graphs.knowledge import Knowledge
from dagviz.graphs.metrics import shd
from dagviz.models.covariance import Covariance
from dagviz.models.table import Table, as_covariance
from dagviz.solvers.fit import watched_fit
from dagviz.solvers.methods import AUTO, LEAST_SQUARES, LOGLL
from dagviz.solvers.monitor import UNWATCHED, Monitor
from dagviz.solvers.result import Result

FACTORS = tuple(float(f"{digit}e{power}") for power in range(-6, 7) for digit in (1, 3))[:-1]
_BISECTIONS = 6
COMPARED = (LEAST_SQUARES.name, "varsort", LOGLL.name, "rotation", AUTO)
"""The methods that are set against each other, with the optimum last."""


def standardizing_factors(data: Covariance) -> np.ndarray:
    return 1 / data.scales


def reversing_factors(data: Covariance) -> np.ndarray:
    """The smallest variance trades places with the largest, the second with the second largest, and so on."""
    rising = np.argsort(data.scales, kind="stable")
    factors = np.empty(len(rising))
    factors[rising] = data.scales[rising[::-1]] / data.scales[rising]
    return factors


def in_units(source: Table | Covariance, factors: np.ndarray) -> Table | Covariance:
    """Each variable multiplied by its factor. Rows stay rows."""
    if isinstance(source, Table) and source.sample_size is None:
        return replace(source, values=source.values * factors)
    return as_covariance(source).rescaled(factors)


def scale_one(data: Covariance, variable: int, factor: float) -> Covariance:
    return data.rescaled(np.where(np.arange(len(data.names)) == variable, factor, 1.0))


def fit_all(
    data: Covariance, seed: int = 0, monitor: Monitor = UNWATCHED, knowledge: Knowledge | None = None
) -> dict[str, Result]:
    # Progress is told between the fits. Watching inside them would make frames that nobody sees.
    results, unwatched = {}, Monitor(stop=monitor.stopped)
    for k, method in enumerate(COMPARED):
        monitor.advance(k / len(COMPARED))
        results[method] = watched_fit(unwatched, data, method, seed=seed, knowledge=knowledge)
    return results


def closest_partner(data: Covariance, variable: int) -> int:
    """The other variable with the strongest partial correlation."""
    precision = np.linalg.inv(data.correlation)
    strength = precision[variable] ** 2 / np.diag(precision)
    strength[variable] = -1
    return int(strength.argmax())


def arrow(graph: np.ndarray, variable: int, partner: int) -> str:
    """The mark between two variables, as seen from the first: "out", "in", "undirected" or "none"."""
    ends = bool(graph[variable, partner]) + 2 * bool(graph[partner, variable])
    return ("none", "out", "in", "undirected")[ends]


class Sweep(NamedTuple):
    variable: int
    partner: int
    factors: Sequence[float]
    arrows: dict[str, list[str]]
    """For each method and factor. The optimum is a whole class, so its arrow is that of the CPDAG."""
    changes: dict[str, list[int]]
    """The SHD from the method's own CPDAG in the original units."""
    flip: tuple[float, float] | None
    """Factors between which least squares turns its arrow round, nearest to 1."""
    equal_variance: float


def sweep(
    data: Covariance,
    variable: int,
    partner: int,
    factors: Sequence[float],
    seed: int = 0,
    monitor: Monitor = UNWATCHED,
    knowledge: Knowledge | None = None,
) -> Sweep:
    """Multiply one variable by each of the rising `factors`, and fit every method afresh."""
    parts = len(factors) + 2
    original = fit_all(data, seed, monitor.part(0, parts), knowledge)
    arrows: dict[str, list[str]] = {method: [] for method in original}
    changes: dict[str, list[int]] = {method: [] for method in original}
    for k, factor in enumerate(factors, 1):
        if monitor.stopped():
            break
        rescaled = scale_one(data, variable, factor)
        results = original if factor == 1 else fit_all(rescaled, seed, monitor.part(k, parts), knowledge)
        for method, result in results.items():
            arrows[method].append(
                arrow(result.cpdag if method == AUTO else result.weights, variable, partner)
            )
            changes[method].append(shd(result.cpdag, original[method].cpdag))

    def arrow_at(factor: float) -> str:
        last = monitor.part(parts - 1, parts)
        return arrow(
            watched_fit(
                last, scale_one(data, variable, factor), LEAST_SQUARES.name, seed=seed, knowledge=knowledge
            ).weights,
            variable,
            partner,
        )

    flip = _flip(factors, arrows[LEAST_SQUARES.name], arrow_at)
    equal_variance = float(data.scales[partner] / data.scales[variable])
    return Sweep(variable, partner, factors, arrows, changes, flip, equal_variance)


def _flip(
    factors: Sequence[float], arrows: list[str], arrow_at: Callable[[float], str]
) -> tuple[float, float] | None:
    seen = [(factor, mark) for factor, mark in zip(factors, arrows, strict=False) if mark != "none"]
    turns = [(a, b, first) for (a, first), (b, second) in pairwise(seen) if first != second]
    if not turns:
        return None
    low, high, first = min(turns, key=lambda turn: abs(np.log(turn[0] * turn[1])))
    for _ in range(_BISECTIONS):
        middle = (low * high) ** 0.5
        if (mark := arrow_at(middle)) == "none":
            break
        low, high = (middle, high) if mark == first else (low, middle)
    return low, high


class Shift(NamedTuple):
    """A graph's two losses, each before and after the change of units."""

    title: str
    dag: np.ndarray
    likelihood: tuple[float, float]
    least_squares: tuple[float, float]


def shifts(data: Covariance, factors: np.ndarray, best: np.ndarray) -> list[Shift]:
    """Refit `best` and up to three other graphs in both units."""
    p = len(best)
    graphs = {
        "Best by likelihood": best != 0,
        "Its arrows reversed": best.T != 0,
        "All in a chain": np.eye(p, k=1, dtype=bool),
        "No edges": np.zeros((p, p), dtype=bool),
    }
    rescaled = data.rescaled(factors)
    found: list[Shift] = []
    for title, dag in graphs.items():
        if not any(np.array_equal(dag, shift.dag) for shift in found):
            before, after = data.regress(dag)[1], rescaled.regress(dag)[1]
            likelihood = float(np.log(before).sum() / 2), float(np.log(after).sum() / 2)
            found.append(Shift(title, dag, likelihood, (float(before.sum() / 2), float(after.sum() / 2))))
    return found


class LimitPoint(NamedTuple):
    factor: float
    optimum: Result
    change: int
    """The SHD from the optimum in the original units."""
    smallest: float | None
    """The smallest |weight| of this optimum, if any. Required edges pay in full, and do not count."""
    under_delta: int


def limit_sweep(
    data: Covariance,
    variable: int,
    factors: Sequence[float],
    lam: float,
    delta: float,
    monitor: Monitor = UNWATCHED,
    knowledge: Knowledge | None = None,
) -> dict[float, LimitPoint]:
    """The quasi-MCP optimum with one variable multiplied by 1 and by each factor, in rising order."""
    points: dict[float, LimitPoint] = {}
    required = (knowledge or Knowledge()).constraints(data.names).required
    todo = dict.fromkeys([1.0, *factors])
    for k, factor in enumerate(todo):
        if monitor.stopped():
            break
        rescaled = scale_one(data, variable, factor)
        found = watched_fit(
            monitor.part(k, len(todo)), rescaled, "exact", lam=lam, delta=delta, knowledge=knowledge
        )
        optimum = best_found(rescaled, found, lam, delta, knowledge)
        original = points[1.0].optimum if points else optimum
        sizes = np.abs(optimum.weights[(optimum.weights != 0) & ~required])
        smallest = float(sizes.min()) if sizes.size else None
        points[factor] = LimitPoint(
            factor, optimum, shd(optimum.cpdag, original.cpdag), smallest, int((sizes < delta).sum())
        )
    return dict(sorted(points.items()))
