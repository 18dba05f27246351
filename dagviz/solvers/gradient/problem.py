"""What the outer loops of the gradient methods need of a model."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from dagviz.solvers.monitor import Monitor

# h sees at least this on a required edge, so that no cycle can close by shrinking that edge.
REQUIRED_SQUARE = 0.1


class Objective(NamedTuple):
    """loss + Σ quasi-MCP(λ, δ) + α·h + ½ρ·h². δ = ∞ makes the penalty ℓ1."""

    likelihood: bool
    """Whether the loss is the log-likelihood, or the model's baseline loss."""
    lam: float
    delta: float
    h_kind: int
    s: float = 1.0
    alpha: float = 0.0
    rho: float = 0.0


class Iterate(NamedTuple):
    point: np.ndarray
    """The model's parameters."""
    loss: float
    score: float
    """Loss plus penalty."""
    h: float
    settled: bool
    """Whether the objective has stopped falling."""


class Start(NamedTuple):
    name: str
    """Of its phase."""
    point: np.ndarray


class Descent(Protocol):
    def advance(self, steps: int) -> Iterate:
        """Take up to `steps` more steps. How they are split among calls must not change the path."""


class Problem(Protocol):
    steps_per_check: int
    """How many steps take a few hundredths of a second at most."""
    baseline: str = "least squares"
    """What its phase with ℓ1 is called."""
    overfit_per_edge: float = 0.0
    """What an edge can take off the loss by fitting noise. A round must gain more for each that it adds."""

    def origin(self, rng: np.random.Generator) -> np.ndarray:
        """The parameters of a cold start."""

    def second_start(self, steps: int, rng: np.random.Generator, monitor: Monitor) -> Start | None:
        """A rival to LOGLL's warm start, if the model has one. It may take so many steps of descent."""
        return None

    def weights(self, point: np.ndarray) -> np.ndarray:
        """The weight matrix that these parameters imply, as a new array."""

    def descent(
        self, point: np.ndarray, objective: Objective, rng: np.random.Generator, monitor: Monitor
    ) -> Descent:
        """Begin to minimise from `point`, drawn in first if the objective is infinite there."""

    def predictor(
        self, point: np.ndarray, dag: np.ndarray, likelihood: bool, rng: np.random.Generator, monitor: Monitor
    ) -> Callable[[np.ndarray], np.ndarray] | None:
        """Each variable's mean given its parents in `dag`, where the weights do not say it all."""
        return None
