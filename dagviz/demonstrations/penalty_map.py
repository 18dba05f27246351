"""Where, among the pairs (λ, δ), the optimum of the population score is E_min."""

import math
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from dagviz.demonstrations.consistency import Target
from dagviz.demonstrations.small_optima import TIE, Optima, encode
from dagviz.models.scenario import DELTA_RANGE, LAM_RANGE
from dagviz.solvers.monitor import UNWATCHED, Monitor

STEPS_A_DECADE = 10


class OptimumKind(IntEnum):
    MINIMAL = 0
    SHRUNK = 1
    """Graphs of E_min, but with shrunken weights."""
    TOO_SPARSE = 2
    OTHER = 3


class PenaltyMap(NamedTuple):
    lams: np.ndarray
    deltas: np.ndarray
    verdicts: np.ndarray
    """One row for each λ."""
    tau: float
    certificate_bound: float


def penalty_map(target: Target, monitor: Monitor = UNWATCHED) -> PenaltyMap:
    lams, deltas = _steps(*LAM_RANGE), _steps(*DELTA_RANGE)
    verdicts = np.zeros((len(lams), len(deltas)), dtype=int)
    for row, lam in enumerate(lams):
        if monitor.stopped():
            break
        verdicts[row] = _judge(target, target.regressions.optima(lam, deltas), lam * deltas / 2)
        monitor.advance((row + 1) / len(lams))
    return PenaltyMap(lams, deltas, verdicts, target.tau, float(target.regressions.certificate_bounds[0]))


def tied_graphs(target: Target, lam: float, delta: float, dag: np.ndarray) -> int:
    """How many graphs, itself included, are known to tie with this optimum of the population."""
    graphs = np.unique(target.regressions.optima(lam, delta).graphs)
    return len(graphs) if encode([dag])[0] in graphs else 1


def _steps(low: float, high: float) -> np.ndarray:
    """Even steps of the logarithm, rounded as the sliders round."""
    first, last = (round(STEPS_A_DECADE * math.log10(end)) for end in (low, high))
    return np.array([float(f"{10 ** (step / STEPS_A_DECADE):.2g}") for step in range(first, last + 1)])


def _judge(target: Target, optima: Optima, price: float | np.ndarray) -> np.ndarray:
    # Every member of E_min fits perfectly, and pays the full price unless a weight is under δ.
    unshrunk = np.linalg.slogdet(target.population.matrix)[1] / 2 + price * target.min_edges
    edges = sum(optima.graphs[:, 0] >> bit & 1 for bit in range(target.p**2))
    return np.select(
        [
            optima.equal(target.minimal) & (optima.score >= unshrunk - TIE),
            optima.within(target.minimal),
            edges < target.min_edges,
        ],
        [OptimumKind.MINIMAL, OptimumKind.SHRUNK, OptimumKind.TOO_SPARSE],
        OptimumKind.OTHER,
    )
