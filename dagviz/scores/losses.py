"""Losses of a weight matrix.

Each returns its value, writes its gradient, and writes into `curvature` an estimate of its second
derivative along each weight. rⱼ = [(I − B)ᵀ Σ (I − B)]ⱼⱼ is variable j's residual variance.
"""

import math

import numpy as np

from dagviz.jit import kernel

LEAST_SQUARES, LOG_LIKELIHOOD = 0, 1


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
def loss(
    kind: int, data: np.ndarray, weights: np.ndarray, gradient: np.ndarray, curvature: np.ndarray
) -> float:
    if kind == LEAST_SQUARES:
        return least_squares(data, weights, gradient, curvature)
    return log_likelihood(data, weights, gradient, curvature)
