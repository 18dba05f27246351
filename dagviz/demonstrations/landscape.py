"""The score of two variables over (B₁₂, B₂₁), its minima where h = 0, and a solver's way to one.

Each weight enters one variable's residual, so the score is a sum of two curves, one for each weight.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import brentq

from dagviz.models.covariance import Covariance
from dagviz.scores.penalties import l1, quasi_mcp
from dagviz.solvers.fit import fit
from dagviz.solvers.methods import Method
from dagviz.solvers.result import Frame, Status

REACH = 1.5
"""How far the landscape extends, in standardized weights. Every minimum lies within 1."""
_SHARES = np.linspace(0, 1, 2001)
_TIE = 1e-10


class Minimum(NamedTuple):
    point: tuple[float, float]
    score: float
    is_global: bool


class Path(NamedTuple):
    points: np.ndarray
    """(B₁₂, B₂₁) at the start, and at each frame that the solver reported."""
    status: Status


@dataclass(frozen=True, eq=False)
class Landscape:
    """The likelihood with quasi-MCP(λ, δ); or, for δ = ∞, least squares with λ·ℓ1."""

    data: Covariance
    lam: float
    delta: float = math.inf

    @property
    def likelihood(self) -> bool:
        return self.delta < math.inf

    @property
    def units(self) -> np.ndarray:
        """The B₁₂ and the B₂₁ that are 1 once standardized."""
        return self.data.scales[::-1] / self.data.scales

    def curve(self, axis: int, weight: Any) -> np.ndarray:
        """The part of the score that depends on B₁₂ (axis 0) or on B₂₁ (axis 1)."""
        residual = self._residual(axis, weight)
        if self.likelihood:
            return np.log(residual) / 2 + quasi_mcp(weight, self.lam, self.delta)
        return residual / 2 + l1(weight, self.lam)

    def score(self, point: tuple[float, float]) -> float:
        return float(self.curve(0, point[0]) + self.curve(1, point[1]))

    def minima(self) -> list[Minimum]:
        """Every local minimum on the two axes, best first."""
        points = [(weight, 0.0) for weight in self._dips(0)] + [(0.0, weight) for weight in self._dips(1)]
        if self._slope(0.0, 0) >= 0 and self._slope(0.0, 1) >= 0:
            points.append((0.0, 0.0))
        scored = sorted((self.score(point), point) for point in points)
        best = scored[0][0]
        tie = _TIE * (1 if self.likelihood else best)
        return [Minimum(point, score, score <= best + tie) for score, point in scored]

    def level_curve(self, points: int = 41) -> np.ndarray:
        """The (B₁₂, B₂₁) that leave uncorrelated residuals, from one perfect DAG to the other.

        Each gives the covariance exactly. All but the two ends have a cycle.
        """
        r = self.data.correlation[0, 1]
        forward = r * np.linspace(1, 0, points)
        return np.column_stack([forward, (r - forward) / (1 - r * forward)]) * self.units

    def descend(
        self,
        start: tuple[float, float],
        solver: Method,
        h_weight: float = 1.0,
        seed: int = 0,
        stop: Callable[[], bool] | None = None,
    ) -> Path:
        """Run a least-squares solver, or its rival, on this very score, at fixed λ and δ and no threshold."""
        points = [start]

        def record(frame: Frame) -> None:
            if frame.weights is not None:
                points.append((frame.weights[0, 1], frame.weights[1, 0]))

        options: dict[str, Any] = {"l1": self.lam}
        name = solver.name
        if self.likelihood:
            name, options = str(solver.rival), {"lam": self.lam, "delta": self.delta, "decay": 1}
        options |= {"start": np.array([[0, start[0]], [start[1], 0]]), "h_weight": h_weight, "threshold": 0}
        result = fit(self.data, name, seed=seed, progress=record, stop=stop, **options)
        return Path(np.array(points), result.status)

    def reached(self, path: Path) -> Minimum | None:
        """The minimum at which the path ends, to within a hundredth of a standardized weight."""
        minima = self.minima()
        gaps = [np.abs((path.points[-1] - minimum.point) / self.units).max() for minimum in minima]
        return minima[np.argmin(gaps)] if min(gaps) < 0.01 else None

    def _regression(self, axis: int) -> float:
        return float(self.data.correlation[0, 1] * self.units[axis])

    def _residual(self, axis: int, weight: Any) -> np.ndarray:
        variances = self.data.scales**2
        least = variances[1 - axis] * (1 - self.data.correlation[0, 1] ** 2)
        return least + variances[axis] * (weight - self._regression(axis)) ** 2

    def _slope(self, size: Any, axis: int) -> np.ndarray:
        """The curve's derivative in |weight|, on the side of the regression weight."""
        target = self._regression(axis)
        pull = self.data.scales[axis] ** 2 * (size - abs(target))
        if self.likelihood:
            pull = pull / self._residual(axis, np.copysign(size, target))
        return pull + self.lam * np.maximum(1 - size / self.delta, 0)

    def _dips(self, axis: int) -> list[float]:
        """The curve's local minima but 0. They lie between 0 and the regression weight."""
        target = self._regression(axis)
        sizes = np.union1d(_SHARES * abs(target), _SHARES * min(abs(target), self.delta))
        falling = self._slope(sizes, axis) < 0
        return [
            math.copysign(brentq(self._slope, sizes[i], sizes[i + 1], (axis,), 1e-14 * abs(target)), target)
            for i in np.flatnonzero(falling[:-1] & ~falling[1:])
        ]


def pair_covariance(data: Covariance, first: int, second: int) -> Covariance:
    """Two variables on their own, with the others ignored."""
    pair = [first, second]
    return Covariance(data.matrix[np.ix_(pair, pair)], data.n, [data.names[i] for i in pair])


def four_landscapes(
    pair: Covariance, solver: Method, lam: float, delta: float
) -> list[tuple[str, Landscape]]:
    """Least squares and the likelihood, on raw and then on standardized data."""
    return [
        (scaling, landscape)
        for scaling, data in (("raw", pair), ("standardized", pair.standardized()))
        for landscape in (Landscape(data, solver.defaults["l1"]), Landscape(data, lam, delta))
    ]
