"""Each variable as a network of the others, with one hidden sigmoid layer: residuals and gradients.

`networks[j]` has a column for each hidden unit of variable j. Its rows are the first-layer weights
on each of the p inputs, then the units' biases, then their output weights. A batch has a column for
each row of data: the p variables, then a 1. There is no output bias, because centring the residuals
gives it its best value. All is float32, and one network's work on a batch stays in the fastest cache.
"""

import numpy as np

from dagviz.jit import kernel

BIASES, OUTPUTS = -2, -1
_F = np.float32


@kernel
def centred_sigmoid(t: np.float32) -> np.float32:
    """sigmoid(t) − ½ to within 5e-5, by Lambert's continued fraction for tanh. Unlike exp, it vectorizes."""
    x = min(max(t * _F(0.5), _F(-4.97)), _F(4.97))
    square = x * x
    above = x * (_F(135135) + square * (_F(17325) + square * (_F(378) + square)))
    return above / (_F(270270) + square * (_F(124740) + square * (_F(6300) + square * _F(56))))


@kernel
def forward(network: np.ndarray, batch: np.ndarray, j: int, hidden: np.ndarray, errors: np.ndarray) -> None:
    """Fill in the units' activations, and the network's output less variable j."""
    np.dot(network[:OUTPUTS].T, batch, hidden)
    units, size = hidden.shape
    for row in range(size):
        errors[row] = -batch[j, row]
    for unit in range(units):
        output = network[OUTPUTS, unit]
        for row in range(size):
            activation = centred_sigmoid(hidden[unit, row])
            hidden[unit, row] = activation
            errors[row] += output * activation


@kernel
def residual_gradient(
    network: np.ndarray,
    batch: np.ndarray,
    j: int,
    hidden: np.ndarray,
    errors: np.ndarray,
    gradient: np.ndarray,
) -> float:
    """The variance of variable j's residuals in the batch. Fills in the gradient of half of it."""
    forward(network, batch, j, hidden, errors)
    units, size = hidden.shape
    mean, squares = _F(0), _F(0)
    for row in range(size):
        mean += errors[row]
    mean, share = _F(mean / size), _F(1 / size)
    for row in range(size):
        error = errors[row] - mean
        squares += error * error
        errors[row] = error * share
    for unit in range(units):
        output, total = network[OUTPUTS, unit], _F(0)
        for row in range(size):
            activation = hidden[unit, row]
            total += errors[row] * activation
            hidden[unit, row] = errors[row] * output * (_F(0.25) - activation * activation)
        gradient[OUTPUTS, unit] = total
    np.dot(batch, hidden.T, gradient[:OUTPUTS])
    return float(squares) / size


@kernel
def error_moments(networks: np.ndarray, batches: np.ndarray, n: int, moments: np.ndarray) -> None:
    """Fill in the means and the variances of the networks' errors, over the first n rows of the batches."""
    size = batches.shape[2]
    hidden, errors = np.empty((networks.shape[2], size), _F), np.empty(size, _F)
    for j in range(len(networks)):
        total, squares = 0.0, 0.0
        for index in range(len(batches)):
            forward(networks[j], batches[index], j, hidden, errors)
            for row in range(min(size, n - index * size)):
                error = np.float64(errors[row])
                total += error
                squares += error * error
        moments[0, j] = total / n
        moments[1, j] = max(squares / n - (total / n) ** 2, 0.0)
