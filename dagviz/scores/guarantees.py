"""What a pair (λ, δ) is measured against: a model's weights, its τ, and the worth of its edges."""

import numpy as np

from dagviz.equivalence.equivalence_class import EquivalenceClass
from dagviz.errors import InputError
from dagviz.models.covariance import Covariance
from dagviz.models.linear import LinearSEM
from dagviz.scores.penalties import quasi_mcp

_SHARES = np.linspace(0, 1, 513)[1:]


def standardized_weights(sem: LinearSEM) -> np.ndarray:
    """The model's weights after dividing each variable by its standard deviation."""
    with np.errstate(over="ignore", invalid="ignore"):
        scales = np.sqrt(np.diag(sem.covariance()))
    if not np.isfinite(scales).all():
        raise InputError("The model's variances are too large to compute.")
    return sem.weights * scales[:, None] / scales


def tau_of(population: Covariance) -> float:
    """τ, refused where rounding error would decide it."""
    eq = EquivalenceClass(population)
    if eq.warning:
        raise InputError("The covariance is too ill-conditioned to find τ.")
    return eq.tau


def removed_edges(data: Covariance, dag: np.ndarray, lam: float, delta: float) -> list[tuple[int, int]]:
    """The edges whose penalised score is best at weight 0, weakest first.

    Each is judged alone: its child's other parents are refitted, at no change in their penalty.
    """
    weights, residuals = data.regress(dag)
    removed = []
    for child in np.flatnonzero(dag.any(axis=0)):
        parents = np.flatnonzero(dag[:, child])
        unshared = data.scales[parents] ** 2 / np.diag(
            np.linalg.inv(data.correlation[np.ix_(parents, parents)])
        )
        for parent, curvature in zip(parents, unshared / residuals[child], strict=True):
            size = abs(weights[parent, child])
            # Past δ the penalty is flat, so there only the least-squares weight can be best.
            tried = np.append(min(size, delta) * _SHARES, size)
            kept = np.log1p(curvature * (tried - size) ** 2) / 2 + quasi_mcp(tried, lam, delta)
            if (dropped := np.log1p(curvature * size**2) / 2) <= kept.min():
                removed.append((dropped, int(parent), int(child)))
    return [(parent, child) for _, parent, child in sorted(removed)]
