"""Noisy descent on the penalty, by plane rotations of a factor C of the precision.

C is kept transposed: `columns[j, i]` is variable i's entry in equation j. Turning two equations in their
plane leaves CCᵀ, and so the likelihood, exactly as it was. The penalty Σ c²/(c² + d²) is a smooth stand-in
for quasi-MCP: it counts the entries that are well beyond the width d.
"""

import math

import numpy as np

from dagviz.jit import kernel

_MOMENTUM, _RATE = 0.85, 0.7


@kernel
def penalty(columns: np.ndarray, width: float) -> float:
    total = 0.0
    for value in columns.flat:
        total += value * value / (value * value + width * width)
    return total


@kernel
def slopes(columns: np.ndarray, width: float, work: np.ndarray, pairs: np.ndarray) -> None:
    """For the turn of equations j and k, the penalty's slope is pairs[0] − pairs[0].T at [j, k].

    pairs[1] + pairs[1].T is the curvature of a parabola above it. `work` is three arrays like `columns`.
    """
    entries, flat = columns.reshape(-1), work.reshape(3, -1)
    for i in range(len(entries)):
        value = entries[i]
        soft = width / (value * value + width * width)
        flat[0, i], flat[1, i], flat[2, i] = 2 * soft * soft, 2 * soft * soft * value, value * value
    np.dot(work[1], columns.T, pairs[0])
    np.dot(work[0], work[2].T, pairs[1])


@kernel
def turn(columns: np.ndarray, j: int, k: int, angle: float) -> None:
    """Cayley's form of the rotation, which is exactly orthogonal and needs no sine."""
    share = 1 / (4 + angle * angle)
    cosine, sine = (4 - angle * angle) * share, 4 * angle * share
    for i in range(columns.shape[1]):
        first, second = columns[j, i], columns[k, i]
        columns[j, i], columns[k, i] = cosine * first + sine * second, cosine * second - sine * first


@kernel
def anneal(
    columns: np.ndarray,
    velocity: np.ndarray,
    width: float,
    heats: np.ndarray,
    noise: np.ndarray,
    offsets: np.ndarray,
) -> None:
    """A step of Langevin's dynamics at each of the `heats`, with its noise from that offset on."""
    m, rows = columns.shape
    work, pairs = np.empty((3, m, rows)), np.empty((2, m, m))
    for step in range(len(heats)):
        slopes(columns, width, work, pairs)
        shake, at = math.sqrt(2 * _RATE * (1 - _MOMENTUM) * heats[step]), offsets[step]
        for j in range(m):
            for k in range(j):
                ease = 1 / math.sqrt(pairs[1, j, k] + pairs[1, k, j] + 1)
                pull = _RATE * ease * (pairs[0, j, k] - pairs[0, k, j])
                velocity[j, k] = _MOMENTUM * velocity[j, k] + ease * (shake * noise[at + k] - pull)
            at += j
        for j in range(m):
            for k in range(j):
                turn(columns, j, k, velocity[j, k])
