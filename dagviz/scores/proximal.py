"""quasi-MCP as the solvers' inner loops use it. δ = ∞ makes it ℓ1."""

import math

import numpy as np

from dagviz.graphs.subsets import lowest
from dagviz.jit import kernel, lean_kernel


@kernel
def penalty(t: float, lam: float, delta: float) -> float:
    """λ(|t| − t²/2δ) for |t| < δ, and λδ/2 beyond."""
    size = min(abs(t), delta)
    return lam * size * (1 - size / (2 * delta))


@kernel
def shrink(z: float, curvature: float, lam: float, delta: float) -> float:
    """The thresholding rule: argmin over b of ½·curvature·(b − z)² + penalty(b)."""
    size = abs(z)
    if curvature * delta <= lam:
        # Concave up to δ, so the minimum is at 0 or in the flat part.
        return z if curvature * size * size > lam * delta else 0.0
    if size >= delta:
        return z
    if curvature * size <= lam:
        return 0.0
    return math.copysign((curvature * size - lam) / (curvature - lam / delta), z)


@lean_kernel
def descend(
    covariance: np.ndarray,
    slopes: np.ndarray,
    gradient: np.ndarray,
    residual: float,
    movable: int,
    required: int,
    lam: float,
    delta: float,
    likelihood: bool,
    limits: tuple[int, int, float],
) -> float:
    """Coordinate descent on one variable's weights from the set `movable`. Returns its residual variance r.

    The loss is ½ log r for the likelihood, and else ½r. The logarithm lies below its tangent, so no step
    raises the score. `slopes` and the `gradient` of ½r change in place; `required` weights go free.
    The `limits` are the most sweeps, the most that leave a weight at zero, and the least gain worth a sweep.
    """
    sweeps, zero_sweeps, least_gain = limits
    for _ in range(sweeps):
        largest, rest, zeroed = 0.0, movable, False
        while rest:
            i = lowest(rest)
            rest &= rest - 1
            moved = slopes[i] - gradient[i] / covariance[i, i]
            curvature = covariance[i, i] / residual if likelihood else covariance[i, i]
            if not required >> i & 1:
                moved = shrink(moved, curvature, lam, delta)
            step, slopes[i] = moved - slopes[i], moved
            zeroed |= moved == 0
            residual += step * (2 * gradient[i] + step * covariance[i, i])
            for k in range(len(slopes)):
                gradient[k] += step * covariance[i, k]
            largest = max(largest, curvature * step * step)
        zero_sweeps -= zeroed
        if largest < (least_gain if likelihood else least_gain * residual) or not zero_sweeps:
            break
    return residual
