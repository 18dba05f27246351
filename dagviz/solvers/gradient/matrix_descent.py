"""The linear and logistic models' inner loop: accelerated proximal gradient, compiled.

Each weight's step is divided by the objective's curvature along it, which evens out both the
variables' units and the stiffness of a heavy weight on h. The gradient at the look-ahead point is
extrapolated from the last two, which is exact on a quadratic, so a step costs one evaluation.
A step that does not lower the objective is taken back: momentum restarts, or the step is halved.
"""

import numpy as np

from dagviz.errors import InputError
from dagviz.graphs.constraints import Constraints
from dagviz.jit import kernel
from dagviz.scores.acyclicity import acyclicity
from dagviz.scores.losses import CENTRED_LOGISTIC, LEAST_SQUARES, loss
from dagviz.scores.proximal import penalty, shrink
from dagviz.solvers.gradient.problem import REQUIRED_SQUARE, Iterate, Objective

# Three points take turns as the previous, the current and the trial one. Each has these matrices:
_WEIGHTS, _GRADIENT, _CURVATURE = range(3)
# What a descent remembers between calls:
_LOSS, _SCORE, _H, _TOTAL, _DAMPING, _STREAK, _ACCEPTED, _SETTLED, _EARLIER_TOTAL, _EARLIER_DAMPING = range(
    10
)

_WINDOW = 10
_TOLERANCE = 1e-6
_MOST_DAMPING = 1e12


def check_start(start: np.ndarray | None, p: int) -> None:
    if start is not None and len(start) != p:
        raise InputError(f"start is a matrix for {len(start)} variables, and the data has {p}.")


def visible_weights(point: np.ndarray, constraints: Constraints) -> np.ndarray:
    """The point without its diagonal, and with no zero on a required edge, which would read as no edge."""
    weights = np.where(constraints.required & (point == 0), np.finfo(float).tiny, point)
    np.fill_diagonal(weights, 0)
    return weights


class MatrixDescent:
    def __init__(
        self,
        loss_kind: int,
        data: np.ndarray,
        constraints: Constraints,
        point: np.ndarray,
        objective: Objective,
    ):
        # Intercepts lie on the diagonal, where neither the penalty nor h sees them.
        intercepts = np.eye(len(point), dtype=bool) & (loss_kind == CENTRED_LOGISTIC)
        allowed, required = constraints.allowed | intercepts, constraints.required
        self._points = np.zeros((3, 3, *point.shape))
        self._state = np.zeros(10)
        self._arguments = (
            loss_kind,
            data,
            np.where(allowed, np.where(required | intercepts, 0.0, objective.lam), -1.0),
            required * REQUIRED_SQUARE,
            float(objective.delta),
            objective.h_kind,
            float(objective.s),
            float(objective.alpha),
            float(objective.rho),
        )
        weights = np.where(allowed, point, 0.0)
        # Every objective is finite at zero. The factor falls ever faster, so that zero is reached.
        factor = 0.9
        while not self._begin_at(weights) and weights.any():
            weights, factor = weights * factor, factor**1.5

    def _begin_at(self, weights: np.ndarray) -> bool:
        self._points[1, _WEIGHTS] = weights
        values = _evaluate(self._points[1], np.empty((2, *weights.shape)), *self._arguments)
        self._state[[_LOSS, _SCORE, _H, _TOTAL]] = values
        self._state[[_DAMPING, _EARLIER_DAMPING, _EARLIER_TOTAL]] = 1, 1, values[-1]
        return bool(np.isfinite(values[-1]) and np.isfinite(self._points[1]).all())

    def advance(self, steps: int) -> Iterate:
        _descend(self._points, self._state, steps, _TOLERANCE, *self._arguments)
        state = self._state.tolist()
        weights = self._points[(int(state[_ACCEPTED]) + 1) % 3, _WEIGHTS].copy()
        return Iterate(weights, state[_LOSS], state[_SCORE], state[_H], bool(state[_SETTLED]))


@kernel
def _evaluate(
    point: np.ndarray,
    scratch: np.ndarray,
    loss_kind: int,
    data: np.ndarray,
    lams: np.ndarray,
    floors: np.ndarray,
    delta: float,
    h_kind: int,
    s: float,
    alpha: float,
    rho: float,
) -> tuple[float, float, float, float]:
    """Loss, score, h and the whole objective. Fills in the point's gradient and curvature."""
    weights, gradient, curvature = point[_WEIGHTS], point[_GRADIENT], point[_CURVATURE]
    squares, slope = scratch[0], scratch[1]
    p = len(weights)
    charge = 0.0
    for i in range(p):
        for j in range(p):
            squares[i, j] = weights[i, j] * weights[i, j] + floors[i, j]
            charge += penalty(weights[i, j], lams[i, j], delta)
        squares[i, i] = 0
    h = acyclicity(h_kind, squares, s, slope)
    if not h < np.inf:
        return np.inf, np.inf, np.inf, np.inf
    value = loss(loss_kind, data, weights, gradient, curvature)
    pull = 2 * (alpha + rho * h)
    for i in range(p):
        slope[i, i] = 0
        for j in range(p):
            gradient[i, j] += pull * slope[i, j] * weights[i, j]
            curvature[i, j] += pull * slope[i, j]
    return value, value + charge, h, value + charge + h * (alpha + rho * h / 2)


@kernel
def _descend(
    points: np.ndarray,
    state: np.ndarray,
    steps: int,
    tolerance: float,
    loss_kind: int,
    data: np.ndarray,
    lams: np.ndarray,
    floors: np.ndarray,
    delta: float,
    h_kind: int,
    s: float,
    alpha: float,
    rho: float,
) -> None:
    """`lams` holds each weight's λ, or a negative number where the weight must stay zero."""
    p = len(lams)
    scratch, ahead = np.empty((2, p, p)), np.empty((2, p, p))
    for _ in range(steps):
        if state[_SETTLED]:
            return
        turn = int(state[_ACCEPTED])
        previous, current, trial = points[turn % 3], points[(turn + 1) % 3], points[(turn + 2) % 3]
        momentum, damping = state[_STREAK] / (state[_STREAK] + 3), state[_DAMPING]
        for part in range(2):
            for i in range(p):
                for j in range(p):
                    now = current[part, i, j]
                    ahead[part, i, j] = now + momentum * (now - previous[part, i, j])
        for i in range(p):
            for j in range(p):
                stiffness = damping * current[_CURVATURE, i, j]
                target = ahead[_WEIGHTS, i, j] - ahead[_GRADIENT, i, j] / stiffness
                weight = shrink(target, stiffness, lams[i, j], delta)
                trial[_WEIGHTS, i, j] = weight if lams[i, j] >= 0 else 0.0
        value, score, h, total = _evaluate(
            trial, scratch, loss_kind, data, lams, floors, delta, h_kind, s, alpha, rho
        )

        if not total <= state[_TOTAL]:
            state[_DAMPING] *= 1.2 if momentum > 0 else 2.0
            state[_STREAK] = 0
            state[_SETTLED] = state[_DAMPING] > _MOST_DAMPING
            continue

        # The damping follows the curvature met on this step, as a share of what was assumed.
        met = assumed = 0.0
        for i in range(p):
            for j in range(p):
                move = trial[_WEIGHTS, i, j] - ahead[_WEIGHTS, i, j]
                met += move * (trial[_GRADIENT, i, j] - ahead[_GRADIENT, i, j])
                assumed += move * move * current[_CURVATURE, i, j]
        state[_DAMPING] = damping * 1.5 if met > damping * assumed else max(damping * 0.9, 1.0)
        state[_LOSS], state[_SCORE], state[_H], state[_TOTAL] = value, score, h, total
        state[_STREAK] += 1
        state[_ACCEPTED] += 1
        if (turn + 1) % _WINDOW == 0:
            # Least squares has the data's units; differences of the likelihood have none.
            unit = value if loss_kind == LEAST_SQUARES else float(p)
            flat = state[_EARLIER_TOTAL] - total <= tolerance * unit
            # Small gains prove nothing while the steps are still growing back from a deep cut.
            recovering = 4 * p < damping < state[_EARLIER_DAMPING] / 2
            state[_SETTLED] = flat and not recovering
            state[_EARLIER_TOTAL], state[_EARLIER_DAMPING] = total, damping
