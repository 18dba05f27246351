"""The neural model as a Problem: its log-residual likelihood with quasi-MCP, or least squares with ℓ1.

An edge's weight is the norm of a network's first-layer weights on one input. Both scores also have a
ridge on the two layers' weights. Without it, large output weights could make up for tiny first-layer
ones, and an edge could work unseen by the penalty and by h.

LOGLL has a second start, which is ours: networks trained on the best graph by the spline score. A descent
seldom turns an edge round, and the arrows of the least-squares start follow the variances, not the curves.
"""

import math
import sys
from dataclasses import dataclass

import numpy as np

from dagviz.errors import InputError, quoted
from dagviz.graphs.constraints import Constraints
from dagviz.models.logistic import sigmoid
from dagviz.models.table import Table
from dagviz.scores.acyclicity import LOG_DET
from dagviz.scores.neural import BIASES, OUTPUTS
from dagviz.solvers.basis.start import spline_graph
from dagviz.solvers.gradient.neural_descent import Batches, NeuralDescent
from dagviz.solvers.gradient.problem import Objective, Problem, Start
from dagviz.solvers.monitor import Monitor

MOST_CELLS = 500_000
"""The limit on rows × variables: a run cannot stop in the middle of a pass over the data."""

_JITTER = 1e-3
_REFIT_STEPS = 2000
_WIDEST = 1e50


@dataclass(frozen=True, eq=False)
class FittedMeans:
    """From rows of data to each variable's fitted mean, given its parents."""

    networks: np.ndarray
    parents: np.ndarray
    centres: np.ndarray
    scales: np.ndarray
    offsets: np.ndarray

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        values = np.asarray(rows, dtype=float)
        if values.shape[-1:] != self.scales.shape:
            raise InputError(
                f"Each row must have {len(self.scales)} values, but the shape is {values.shape}."
            )
        inputs, outputs = (values - self.centres) / self.scales, np.empty(values.shape)
        for j, (network, parents) in enumerate(zip(self.networks, self.parents.T, strict=True)):
            hidden = sigmoid(inputs[..., parents] @ network[:BIASES][parents] + network[BIASES])
            outputs[..., j] = (hidden - 0.5) @ network[OUTPUTS]
        return outputs * self.scales + self.offsets


class NeuralProblem(Problem):
    # An iterate costs a pass over the data, so a descent looks for a stop by itself, without one.
    steps_per_check = sys.maxsize

    def __init__(
        self, data: Table, constraints: Constraints, units: int, l2: float, spline_start: bool = True
    ):
        _check_data(data)
        self._data, self._units, self._spline_start = data, units, spline_start
        self.batches = Batches(data.values, constraints, l2)
        # An input adds a weight for each unit, which AIC charges at 1/n. Unchecked, rounds fill the graph.
        self.overfit_per_edge = units / len(data.values)

    def origin(self, rng: np.random.Generator) -> np.ndarray:
        """Nearly no edges, and units that differ in where they bend."""
        p = len(self.batches.scales)
        point = rng.standard_normal((p, p + 2, self._units))
        point[:, :p] *= _JITTER * np.minimum(1, self.batches.scales)[:, None]
        point[:, OUTPUTS] *= 0.5
        return point

    def second_start(self, steps: int, rng: np.random.Generator, monitor: Monitor) -> Start | None:
        dag = spline_graph(self._data, self.batches.constraints, rng, monitor) if self._spline_start else None
        if dag is None:
            return None
        free = Objective(True, 0.0, math.inf, LOG_DET)
        descent = NeuralDescent(self._batches_within(dag), self.origin(rng), free, rng, monitor)
        return Start("spline start", descent.advance(min(steps, _REFIT_STEPS)).point)

    def weights(self, point: np.ndarray) -> np.ndarray:
        # A zero would read as no edge.
        return np.maximum(self.batches.norms(point), self.batches.constraints.required * np.finfo(float).tiny)

    def descent(
        self, point: np.ndarray, objective: Objective, rng: np.random.Generator, monitor: Monitor
    ) -> NeuralDescent:
        return NeuralDescent(self.batches, point, objective, rng, monitor)

    def predictor(
        self, point: np.ndarray, dag: np.ndarray, likelihood: bool, rng: np.random.Generator, monitor: Monitor
    ) -> FittedMeans:
        """Train on with the kept parents alone and no penalty, so that they make up for the dropped ones."""
        kept = self._batches_within(dag)
        if not monitor.stopped():
            free = Objective(likelihood, 0.0, math.inf, LOG_DET)
            point = NeuralDescent(kept, point, free, rng, monitor).advance(_REFIT_STEPS).point
        networks = np.array(point, np.float32)
        networks[:, :BIASES] *= (dag != 0).T[:, :, None]
        offsets = kept.means - kept.moments(networks)[0] * kept.scales
        return FittedMeans(networks, dag != 0, kept.means, kept.scales, offsets)

    def _batches_within(self, dag: np.ndarray) -> Batches:
        edges = Constraints(dag != 0, self.batches.constraints.required)
        return Batches(self._data.values, edges, self.batches.l2)


def _check_data(data: Table) -> None:
    n, p = data.values.shape
    if n * p > MOST_CELLS:
        raise InputError(
            f"The neural model takes at most {MOST_CELLS // p:,} rows of {p} variables, and there are "
            f"{n:,}. Use fewer rows or variables."
        )
    ranges = np.ptp(data.values, axis=0)
    if (extreme := np.flatnonzero((ranges > _WIDEST) | (ranges < 1 / _WIDEST))).size:
        raise InputError(
            f"Column {quoted(data.names[i] for i in extreme)} has a range above {_WIDEST:g} or below "
            f"{1 / _WIDEST:g}. Give it in other units."
        )
