"""The neural model's inner loop: proximal Adam on minibatches, compiled.

All first-layer weights on one input share a step size, so the penalty on their norm has an exact
thresholding rule and edges reach exactly zero. To first order h is a ridge on each norm; it joins
that rule, which keeps the steps stable however heavy the weight on h.
"""

import math

import numpy as np

from dagviz.jit import kernel
from dagviz.scores.acyclicity import acyclicity
from dagviz.scores.neural import OUTPUTS, residual_gradient
from dagviz.scores.proximal import shrink

SMALLEST_VARIANCE = 1e-6
"""Added to residual variances, as a share of the variable's own, so that a perfect fit has a logarithm."""
_MOMENTUM, _POWER_MEMORY, _VARIANCE_MEMORY = 0.9, 0.99, 0.95
# Output weights of zero would hide every input's gradient, and the network could never gain a parent.
_SHORTEST_OUTPUTS = 1.0
_F = np.float32


@kernel
def take_steps(
    networks: np.ndarray,
    momenta: np.ndarray,
    powers: np.ndarray,
    variances: np.ndarray,
    norms: np.ndarray,
    rows: np.ndarray,
    picks: np.ndarray,
    taken: int,
    rate: float,
    scales: np.ndarray,
    lams: np.ndarray,
    floors: np.ndarray,
    l2: float,
    likelihood: bool,
    delta: float,
    h_kind: int,
    s: float,
    alpha: float,
    rho: float,
) -> None:
    """One step for each batch of row numbers in `picks`; the first five arrays carry the state.

    `powers` are Adam's mean squared gradients, and `variances` running means of the batches' residual
    variances. A negative entry of `lams` forbids an edge.
    """
    p, layers, units = networks.shape
    size = picks.shape[1]
    batch, hidden, errors = np.empty((p + 1, size), _F), np.empty((units, size), _F), np.empty(size, _F)
    gradient = np.empty((layers, units), _F)
    squares, slope, lengths, wanted = np.empty((p, p)), np.empty((p, p)), np.empty((p, p)), np.empty((p, p))
    h = _cyclicity(norms, floors, h_kind, s, squares, slope)
    for step in range(len(picks)):
        for row in range(size):
            for i in range(p + 1):
                batch[i, row] = rows[picks[step, row], i]
        unbiased = 1 / (1 - _POWER_MEMORY ** float(taken + step + 1))
        for j in range(p):
            variance = residual_gradient(networks[j], batch, j, hidden, errors, gradient)
            variances[j] += (1 - _VARIANCE_MEMORY) * (variance - variances[j])
            # Turns the gradient of half the residual variance into that of the loss.
            factor = 1 / (variances[j] + SMALLEST_VARIANCE) if likelihood else scales[j] ** 2
            for i in range(layers):
                if i < p and lams[i, j] < 0:
                    lengths[i, j] = wanted[i, j] = 0.0
                    continue
                power = _F(0)
                for unit in range(units):
                    power += gradient[i, unit] * gradient[i, unit]
                powers[j, i] += (1 - _POWER_MEMORY) * (power / units - powers[j, i])
                pace = rate / (math.sqrt(powers[j, i] * unbiased) + 1e-6)
                length = _move(networks, momenta, gradient, j, i, _F(pace))
                if i < p:
                    # In the data's own units, where the penalty and h are defined.
                    lengths[i, j] = length / scales[i]
                    curvature = factor / pace * scales[i] ** 2
                    stiffer = curvature + l2 + 2 * (alpha + rho * h) * slope[i, j]
                    wanted[i, j] = shrink(lengths[i, j] * curvature / stiffer, stiffer, lams[i, j], delta)
                elif i == layers + OUTPUTS:
                    kept = 1 / (1 + l2 * scales[j] ** 2 * pace / factor)
                    _rescale(networks, j, i, max(kept, _SHORTEST_OUTPUTS / length))
        h = _cyclicity(wanted, floors, h_kind, s, squares, slope)
        if not h < np.inf:
            # h rises with every norm, so it stays finite if none grows.
            for i in range(p):
                for j in range(p):
                    wanted[i, j] = min(wanted[i, j], norms[i, j])
            h = _cyclicity(wanted, floors, h_kind, s, squares, slope)
        for j in range(p):
            for i in range(p):
                norms[i, j] = wanted[i, j]
                _rescale(networks, j, i, wanted[i, j] / lengths[i, j] if wanted[i, j] > 0 else 0.0)


@kernel
def _move(
    networks: np.ndarray, momenta: np.ndarray, gradient: np.ndarray, j: int, i: int, pace: np.float32
) -> float:
    """Step one row of one network, and return its new length."""
    square = _F(0)
    for unit in range(networks.shape[2]):
        # The tiny term keeps idle momenta from decaying into subnormal numbers, which are slow.
        momentum = _F(_MOMENTUM) * momenta[j, i, unit] + _F(1 - _MOMENTUM) * gradient[i, unit] + _F(1e-18)
        weight = networks[j, i, unit] - pace * momentum
        momenta[j, i, unit], networks[j, i, unit] = momentum, weight
        square += weight * weight
    return math.sqrt(square)


@kernel
def _rescale(networks: np.ndarray, j: int, i: int, factor: float) -> None:
    for unit in range(networks.shape[2]):
        networks[j, i, unit] *= _F(factor)


@kernel
def _cyclicity(
    norms: np.ndarray, floors: np.ndarray, h_kind: int, s: float, squares: np.ndarray, slope: np.ndarray
) -> float:
    for i in range(len(norms)):
        for j in range(len(norms)):
            squares[i, j] = norms[i, j] ** 2 + floors[i, j]
    return acyclicity(h_kind, squares, s, slope)
