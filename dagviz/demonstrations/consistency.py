"""How often the optimum of a sample has the graphs that the theorems promise, as n grows."""

import math
from typing import NamedTuple

import numpy as np

from dagviz.demonstrations.small_optima import MAX_SMALL_VARIABLES, SubsetFits, encode
from dagviz.equivalence.equivalence_class import EquivalenceClass
from dagviz.errors import InputError, check_integer, check_positive, check_size
from dagviz.graphs.markov import markov_class
from dagviz.models.covariance import Covariance
from dagviz.models.linear import LinearSEM, generator
from dagviz.solvers.monitor import UNWATCHED, Monitor

SIZES = (20, 50, 100, 300, 1000, 3000, 10_000, 100_000, 1_000_000)
MAX_REPEATS = 400
OURS = "likelihood + quasi-MCP"
# Whether the loss is the likelihood, and whether the penalty turns flat at δ.
SCORES = {
    OURS: (True, True),
    "least squares + quasi-MCP": (False, True),
    "likelihood + ℓ1": (True, False),
    "least squares + ℓ1": (False, False),
}
_WISHART_STREAM = 40
_Z_95 = 1.959963984540054


class Target:
    """A model's population, and the graphs that its optimum should have."""

    def __init__(self, sem: LinearSEM):
        self.p = len(sem.names)
        check_size(self.p, MAX_SMALL_VARIABLES, "Scoring every order of the variables")
        with np.errstate(over="ignore", invalid="ignore"):
            self.population = Covariance(sem.covariance(), None, sem.names)
        eq = EquivalenceClass(self.population)
        if eq.warning:
            raise InputError(
                "Some variable of this model is almost exactly determined by the others, so rounding error "
                "hides which graphs are simplest. Use less extreme weights or noise variances."
            )
        self.tau, self.min_edges = eq.tau, eq.min_edges
        self.minimal_weights = np.array([member.weights for member in eq.minimal()])
        self.minimal = encode(self.minimal_weights)
        self.mec = encode(markov_class(sem.weights))
        self.regressions = SubsetFits(self.population.matrix[None])


def sample_covariances(population: Covariance, n: int, repeats: int, rng: np.random.Generator) -> np.ndarray:
    """Centred covariances of n Gaussian rows, by Bartlett's factor of the Wishart law: n costs nothing."""
    p = len(population.names)
    factors = np.tril(rng.standard_normal((repeats, p, p)), -1)
    factors[:, range(p), range(p)] = np.sqrt(rng.chisquare(n - 1 - np.arange(p), (repeats, p)))
    roots = population.scales[:, None] * np.linalg.cholesky(population.correlation) @ factors
    return roots @ roots.transpose(0, 2, 1) / n


def wilson_band(successes: np.ndarray, trials: int) -> tuple[np.ndarray, np.ndarray]:
    """The ends of Wilson's 95% interval for a share."""
    square = _Z_95**2
    reach = _Z_95 * np.sqrt(successes * (trials - successes) / trials + square / 4)
    low, high = ((successes + square / 2 + sign * reach) / (trials + square) for sign in (-1, 1))
    return low.clip(0, 1), high.clip(0, 1)


class Successes(NamedTuple):
    """For each score, the number of successes at each of SIZES."""

    repeats: int
    in_minimal: dict[str, np.ndarray]
    is_mec: dict[str, np.ndarray]
    certified: int
    """The samples, of all sizes, in which the optimum of OURS is certified."""


class Samples:
    """Repeated samples of each size. They stay the same while λ and δ move."""

    def __init__(self, target: Target, repeats: int, seed: int = 0):
        self._target = target
        self._repeats = check_integer(repeats, "The number of repeats", 1, MAX_REPEATS)
        rng = generator(seed, _WISHART_STREAM)
        drawn = [sample_covariances(target.population, n, repeats, rng) for n in SIZES]
        self.regressions = SubsetFits(np.concatenate(drawn))

    def tally(self, lam: float, delta: float, monitor: Monitor = UNWATCHED) -> Successes:
        lam, delta, repeats = check_positive(lam, "λ"), check_positive(delta, "δ"), self._repeats
        in_minimal = {name: np.zeros(len(SIZES), dtype=int) for name in SCORES}
        is_mec = {name: np.zeros(len(SIZES), dtype=int) for name in SCORES}
        for size in range(len(SIZES)):
            if monitor.stopped():
                break
            rows = slice(size * repeats, (size + 1) * repeats)
            for name, (likelihood, flat) in SCORES.items():
                optima = self.regressions.optima(lam, delta if flat else math.inf, likelihood, rows)
                in_minimal[name][size] = optima.within(self._target.minimal).sum()
                is_mec[name][size] = optima.equal(self._target.mec).sum()
            monitor.advance((size + 1) / len(SIZES))
        certified = np.count_nonzero(lam / delta > self.regressions.certificate_bounds)
        return Successes(repeats, in_minimal, is_mec, int(certified))
