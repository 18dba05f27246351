"""The paper's δ study: the gradient solver from many random starts, on a model's population."""

from typing import Any, NamedTuple

import numpy as np

from dagviz.demonstrations.consistency import Target
from dagviz.demonstrations.small_optima import decode, encode
from dagviz.errors import check_integer
from dagviz.graphs.cpdag import cpdag
from dagviz.graphs.metrics import shd
from dagviz.models.linear import LinearSEM, generator
from dagviz.scores.edge_count import quasi_mcp_score
from dagviz.solvers.fit import fit
from dagviz.solvers.monitor import UNWATCHED, Monitor

MODELS = ("fork", "collider", "diamond")
DELTAS = (0.02, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8, 1.0)
START_RANGE = 5.0
# Only what the solver leaves of a cycle: the usual 0.3 would hide the small weights that a large δ lets in.
THRESHOLD = 0.01
_START_STREAM = 41


class DeltaStudy(NamedTuple):
    """Each array has one entry for each of DELTAS."""

    tau: float
    starts: int
    shd: np.ndarray
    """Between the CPDAGs of the truth and of the start that ends with the lowest score."""
    distance: np.ndarray
    """From that start's weights to the nearest member of E_min, in the Frobenius norm."""
    reached: np.ndarray
    """The number of starts that end on a graph of E_min."""
    optimum_shd: np.ndarray
    """The SHD of the best found by scoring every order, which tells the score's faults from the solver's."""


def delta_study(
    sem: LinearSEM,
    lam: float,
    starts: int,
    method: str = "logll-dagma",
    seed: int = 0,
    monitor: Monitor = UNWATCHED,
) -> DeltaStudy:
    """λ and δ stay fixed within a run, and every δ gets the same starts."""
    target, truth = Target(sem), cpdag(sem.weights)
    shape = check_integer(starts, "The number of starts", 1), target.p, target.p
    points = generator(seed, _START_STREAM).uniform(-START_RANGE, START_RANGE, shape) * (1 - np.eye(target.p))
    shds, distances, reached = np.zeros((3, len(DELTAS)))
    for index, delta in enumerate(DELTAS):
        if monitor.stopped():
            break
        options: dict[str, Any] = {
            "lam": lam,
            "delta": delta,
            "decay": 1,
            "threshold": THRESHOLD,
            "stop": monitor.stopped,
        }
        ends = [fit(target.population, method, seed=seed, start=point, **options).weights for point in points]
        best = ends[np.argmin([quasi_mcp_score(target.population, weights, lam, delta) for weights in ends])]
        shds[index] = shd(cpdag(best), truth)
        distances[index] = np.linalg.norm(target.minimal_weights - best, axis=(1, 2)).min()
        reached[index] = sum(encode([weights])[0] in target.minimal for weights in ends)
        monitor.advance((index + 1) / len(DELTAS))
    optima = target.regressions.optima(lam, np.array(DELTAS)).graphs[:, 0]
    optimum_shds = np.array([shd(cpdag(decode(graph, target.p)), truth) for graph in optima])
    return DeltaStudy(target.tau, starts, shds, distances, reached, optimum_shds)
