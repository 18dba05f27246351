"""The values of one weight at which paths cancel, and the model stops being faithful.

A partial correlation vanishes with a minor of Σ = LᵀL. One weight changes L by a matrix of rank one, so
by the Cauchy–Binet formula the minor is a quadratic in that weight: three values give its roots.
"""

from collections.abc import Sequence
from math import ceil, floor, isclose, log10
from typing import NamedTuple

import numpy as np

from dagviz.equivalence.equivalence_class import EquivalenceClass
from dagviz.equivalence.faithfulness import Independence, Independences
from dagviz.equivalence.minimality import compare
from dagviz.equivalence.regressions import VANISHING
from dagviz.errors import InputError
from dagviz.graphs.dag import Edge, edges
from dagviz.models.covariance import Covariance
from dagviz.models.linear import LinearSEM

_ROUNDING = 1e-12
_MOST_SEARCHED_VARIABLES = 6


class Cancellation(NamedTuple):
    weight: float
    statement: Independence
    """An independence that holds at this weight alone, or at one other."""


def with_weight(sem: LinearSEM, edge: Edge, weight: float) -> LinearSEM:
    weights = sem.weights.copy()
    weights[edge] = weight
    return LinearSEM(weights, sem.noise_variances, sem.names)


def cancellations(sem: LinearSEM, edge: Edge, most: int = 3) -> list[Cancellation]:
    """Up to `most` non-zero cancelling weights, ascending. Small conditioning sets are preferred."""
    statements = Independences(len(sem.names))
    with np.errstate(over="ignore", invalid="ignore"):
        scales = Covariance(with_weight(sem, edge, 0).covariance(), None, sem.names).scales
    unit = scales[edge[1]] / scales[edge[0]]

    def minors_at(weight: float) -> tuple[np.ndarray, np.ndarray]:
        return statements.minors(with_weight(sem, edge, weight).covariance() / np.outer(scales, scales))

    (below, _), (at, scale), (above, _) = (minors_at(t * unit) for t in (-1, 0, 1))
    roots = unit * _real_roots(np.array([(above + below) / 2 - at, (above - below) / 2, at]) / scale)
    usable = np.isfinite(roots) & (roots != 0) & ~statements.separated(sem.weights)
    weights, indices = roots[usable], usable.nonzero()[1]
    distance = np.abs(weights / sem.weights[edge] - 1)
    found: list[Cancellation] = []
    tried: list[float] = []
    for k in np.lexsort((distance, statements.set_sizes[indices], distance > VANISHING)):
        if len(found) == most or len(tried) == 4 * most:
            break
        if any(isclose(weights[k], other, rel_tol=1e-7) for other in tried):
            continue
        tried.append(weight := _tidy(float(weights[k]), float(sem.weights[edge])))
        try:
            Covariance(with_weight(sem, edge, weight).covariance())
        except InputError:
            continue  # So large a weight makes the covariance singular.
        minors, scale = minors_at(weight)
        if abs(minors[indices[k]]) < 0.1 * VANISHING * scale[indices[k]]:
            found.append(Cancellation(weight, statements[indices[k]]))
    return sorted(found)


def _real_roots(coefficients: np.ndarray) -> np.ndarray:
    """Two rows of roots of a·t² + b·t + c, not finite where there is none."""
    a, b, c = np.where(np.abs(coefficients) < _ROUNDING, 0, coefficients)
    discriminant = b * b - 4 * a * c
    discriminant[np.abs(discriminant) < _ROUNDING * b * b] = 0
    with np.errstate(divide="ignore", invalid="ignore"):
        half = -(b + np.copysign(np.sqrt(discriminant), b)) / 2
        return np.array([half / a, c / half])


def _tidy(root: float, own: float) -> float:
    """The model's own weight or a short decimal, if the root is that but for rounding."""
    return next(value for value in (own, float(f"{root:.6g}"), root) if isclose(value, root, rel_tol=1e-11))


def telling_edge(sem: LinearSEM) -> Edge:
    """An edge to try first: in a small model, one whose weight can part E_min from the MEC."""
    candidates = edges(sem.weights)
    if len(sem.names) > _MOST_SEARCHED_VARIABLES:
        # Paths cancel where they meet.
        return max(candidates, key=lambda edge: np.count_nonzero(sem.weights[:, edge[1]]))
    cancelling = []
    for edge in candidates:
        for found in cancellations(sem, edge):
            cancelling.append(edge)
            eq = EquivalenceClass(with_weight(sem, edge, found.weight).covariance())
            if compare(eq, sem.weights, most=0).n_minimal_only:
                return edge
    return (cancelling or candidates)[0]


def weight_steps(own: float, cancelling: Sequence[float]) -> list[float]:
    """Round values on both sides of zero, with the given ones exactly among them. Zero is no edge."""
    exact = {own, *cancelling}
    reach = 1.25 * max(map(abs, exact))
    decade = 10.0 ** floor(log10(reach / 20))
    step = next(decade * factor for factor in (1, 2, 5, 10) if decade * factor >= reach / 20)
    last = ceil(reach / step)
    grid = [float(f"{k * step:.6g}") for k in range(-last, last + 1) if k]
    return sorted(exact | {value for value in grid if all(abs(value - e) > step / 10 for e in exact)})
