"""What a pair (λ, δ) is measured against: a model's weights and its τ."""

import numpy as np

from dagviz.equivalence.equivalence_class import EquivalenceClass
from dagviz.errors import InputError
from dagviz.models.covariance import Covariance
from dagviz.models.linear import LinearSEM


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
