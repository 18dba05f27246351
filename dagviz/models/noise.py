"""The shapes of a linear model's noise. All have mean 0 and variance 1, so all give one covariance."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

GAUSSIAN = "gaussian"


class Noise(NamedTuple):
    label: str
    draw: Callable[[np.random.Generator, tuple[int, int]], np.ndarray]


NOISES = {
    GAUSSIAN: Noise("Gaussian", lambda rng, shape: rng.standard_normal(shape)),
    "uniform": Noise("uniform", lambda rng, shape: rng.uniform(-(3**0.5), 3**0.5, shape)),
    "laplace": Noise("Laplace", lambda rng, shape: rng.laplace(0, 0.5**0.5, shape)),
    "skewed": Noise("skewed", lambda rng, shape: rng.exponential(1, shape) - 1),
}
