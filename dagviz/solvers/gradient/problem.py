"""What the outer loops of the gradient methods need of a model."""

from typing import NamedTuple, Protocol

import numpy as np

# h sees at least this on a required edge, so that no cycle can close by shrinking that edge.
REQUIRED_SQUARE = 0.1
BASELINE_L1 = {"notears": 0.1, "dagma": 0.03}
"""The published weights of ℓ1 beside least squares."""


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


class Descent(Protocol):
    def advance(self, steps: int) -> Iterate:
        """Take up to `steps` more steps. How they are split among calls must not change the path."""


class Problem(Protocol):
    steps_per_check: int
    """How many steps take a few hundredths of a second at most."""

    def origin(self, rng: np.random.Generator) -> np.ndarray:
        """The parameters of a cold start."""

    def weights(self, point: np.ndarray) -> np.ndarray:
        """The weight matrix that these parameters imply, as a new array."""

    def descent(self, point: np.ndarray, objective: Objective) -> Descent:
        """Begin to minimise from `point`, drawn in first if the objective is infinite there."""
