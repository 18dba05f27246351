"""Losses of a weight matrix.

Each returns its value, writes its gradient, and writes into `curvature` an estimate of its second
derivative along each weight. rⱼ = [(I − B)ᵀ Σ (I − B)]ⱼⱼ is variable j's residual variance.
"""

import math

import numpy as np

from dagviz.jit import kernel
from dagviz.scores.logistic_loss import logistic_loss

LEAST_SQUARES, LOG_LIKELIHOOD, CYCLIC_LIKELIHOOD, CYCLIC_EQUAL_VARIANCES, LOGISTIC, CENTRED_LOGISTIC = range(
    6
)


@kernel
def residual_variances(covariance: np.ndarray, weights: np.ndarray, half_gradient: np.ndarray) -> np.ndarray:
    """Every rⱼ. Column j of `half_gradient` becomes the gradient of ½ rⱼ."""
    p = len(weights)
    np.dot(covariance, weights, half_gradient)
    residuals = np.zeros(p)
    for i in range(p):
        for j in range(p):
            half_gradient[i, j] -= covariance[i, j]
            residuals[j] += weights[i, j] * half_gradient[i, j]
        residuals[i] -= half_gradient[i, i]
    return residuals


@kernel
def least_squares(
    covariance: np.ndarray, weights: np.ndarray, gradient: np.ndarray, curvature: np.ndarray
) -> float:
    """½ Σ rⱼ."""
    for i in range(len(weights)):
        curvature[i, :] = covariance[i, i]
    return residual_variances(covariance, weights, gradient).sum() / 2


@kernel
def log_likelihood(
    covariance: np.ndarray, weights: np.ndarray, gradient: np.ndarray, curvature: np.ndarray
) -> float:
    """½ Σ log rⱼ: on a DAG, the Gaussian negative log-likelihood with Ω profiled out."""
    residuals = residual_variances(covariance, weights, gradient)
    value = 0.0
    for j in range(len(weights)):
        if not residuals[j] > 0:
            return np.inf
        value += math.log(residuals[j]) / 2
        residuals[j] = 1 / residuals[j]
    for i in range(len(weights)):
        for j in range(len(weights)):
            gradient[i, j] *= residuals[j]
            curvature[i, j] = covariance[i, i] * residuals[j]
    return value


@kernel
def _add_volume_term(weights: np.ndarray, gradient: np.ndarray) -> float:
    """−log|det(I − B)|, which is zero on a DAG. Adds its gradient, (I − B)⁻ᵀ, to `gradient`."""
    p = len(weights)
    # Gauss–Jordan elimination turns [(I − B)ᵀ | I] into [I | (I − B)⁻ᵀ].
    rows, value = np.zeros((p, 2 * p)), 0.0
    for i in range(p):
        for j in range(p):
            rows[i, j] = -weights[j, i]
        rows[i, i] += 1
        rows[i, p + i] = 1
    for k in range(p):
        best = k
        for i in range(k + 1, p):
            if abs(rows[i, k]) > abs(rows[best, k]):
                best = i
        pivot = rows[best, k]
        if pivot == 0:
            return np.inf
        value -= math.log(abs(pivot))
        for j in range(2 * p):
            rows[best, j], rows[k, j] = rows[k, j], rows[best, j] / pivot
        for i in range(p):
            factor = rows[i, k]
            if i != k and factor != 0:
                for j in range(2 * p):
                    rows[i, j] -= factor * rows[k, j]
    for i in range(p):
        for j in range(p):
            gradient[i, j] += rows[i, p + j]
    return value


@kernel
def loss(
    kind: int, data: np.ndarray, weights: np.ndarray, gradient: np.ndarray, curvature: np.ndarray
) -> float:
    """The cyclic kinds are GOLEM's: ½ Σ log rⱼ, or ½ p log Σ rⱼ, less log|det(I − B)|."""
    if kind >= LOGISTIC:
        return logistic_loss(data, weights, gradient, curvature, kind == CENTRED_LOGISTIC)
    if kind == LEAST_SQUARES:
        return least_squares(data, weights, gradient, curvature)
    if kind == CYCLIC_EQUAL_VARIANCES:
        p, total = len(weights), 2 * least_squares(data, weights, gradient, curvature)
        if not total > 0:
            return np.inf
        value = p * math.log(total) / 2
        for i in range(p):
            for j in range(p):
                gradient[i, j] *= p / total
                curvature[i, j] *= p / total
    else:
        value = log_likelihood(data, weights, gradient, curvature)
    return value if kind == LOG_LIKELIHOOD else value + _add_volume_term(weights, gradient)
