"""quasi-MCP as the solvers' inner loops use it. δ = ∞ makes it ℓ1."""

import math

from dagviz.jit import kernel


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
