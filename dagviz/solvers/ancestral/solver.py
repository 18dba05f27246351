"""A search over maximal ancestral graphs for a low edge-count score, for up to 30 variables.

It starts from the best DAG that order search finds, and anneals in rounds, each from the best graph so far.
It sees only the correlations, in an order that they alone decide, so neither units nor the order of the
columns steer it. It proves nothing of its result.

Knowledge speaks of the MAG's arrows. A required a → b is in it, and a forbidden one is not. a ↔ b is no
arrow, so only a required arrow between the two rules it out.
"""

import math
from collections.abc import Iterator

import numpy as np

from dagviz.graphs.constraints import Constraints
from dagviz.graphs.graph import marks_of
from dagviz.graphs.partial_ancestral import pag_marks
from dagviz.models.covariance import Covariance
from dagviz.scores.edge_count import default_price
from dagviz.scores.gaussian import GaussianScore
from dagviz.scores.ricf import fit_ancestral
from dagviz.solvers.ancestral.moves import DRAWS_A_STEP, Walk, advance, move_to
from dagviz.solvers.monitor import Monitor
from dagviz.solvers.order_search.annealing import Annealing
from dagviz.solvers.pag_result import PagResult
from dagviz.solvers.result import Frame, Status
from dagviz.solvers.unit_free import choose_price, pivoted_order

_PHASE = "ancestral search"
_ROUNDS, _STEPS_A_VARIABLE = 3, 1500
# In prices. Each round cools from here to 0.
_HOT = 0.3
_STEPS_AT_ONCE, _REMEMBERED = 250, 1 << 18
_FRAMES = 20


def ancestral(
    data: Covariance,
    constraints: Constraints,
    monitor: Monitor,
    *,
    rng: np.random.Generator,
    price: float | None = None,
    lam: float | None = None,
    delta: float | None = None,
    effort: float = 1.0,
) -> PagResult:
    price = choose_price(data, price, lam, delta)
    start = Annealing(GaussianScore(data, price), constraints, constraints.required, rng, effort)
    monitor.report(Frame(_PHASE, 0.0))
    any(monitor.stopped() for _ in start.steps())

    order = pivoted_order(data.correlation)
    block, back = np.ix_(order, order), np.ix_(*[np.argsort(order)] * 2)
    walk = _new_walk(data.correlation[block], constraints.permuted(order), price)
    move_to(walk, np.ascontiguousarray(marks_of(start.best_dag()[block])[0]))
    shown = 0.0
    for done in _rounds(walk, rng, effort):
        if monitor.stopped():
            break
        if done >= shown + 1 / _FRAMES:
            monitor.report(Frame(_PHASE, shown := done, score=float(walk.scores[1])))
    if not (stopped := monitor.stopped()):
        monitor.report(Frame(_PHASE, 1.0, score=float(walk.scores[1])))

    mag = walk.best[back]
    score = fit_ancestral(walk.correlation, walk.best).loss + default_price(data.n) * (mag != 0).sum() / 2
    opening = "Stopped early: the best graph so far" if stopped else "The best graph found"
    message = (
        f"{opening} that allows for hidden causes, for the edge-count score at a price of {price:.3g} an "
        "edge. A better one may exist."
    )
    status: Status = "stopped" if stopped else "converged"
    return PagResult(data.names, status, message, score=float(score), pag_marks=pag_marks(mag), mag_marks=mag)


def _new_walk(correlation: np.ndarray, constraints: Constraints, price: float) -> Walk:
    p = len(correlation)
    return Walk(
        np.ascontiguousarray(correlation),
        np.ascontiguousarray(constraints.rules),
        float(price),
        marks=np.zeros((p, p), np.uint8),
        parents=np.zeros(p, np.int64),
        spouses=np.zeros(p, np.int64),
        best=np.zeros((p, p), np.uint8),
        scores=np.full(2, np.inf),
        keys=np.zeros(_REMEMBERED, np.uint64),
        costs=np.zeros(_REMEMBERED),
    )


def _rounds(walk: Walk, rng: np.random.Generator, effort: float) -> Iterator[float]:
    """Yields the share done before each short run of steps."""
    p = len(walk.marks)
    steps = math.ceil(effort * _STEPS_A_VARIABLE * p) if p > 1 else 0
    for round_ in range(_ROUNDS):
        move_to(walk, walk.best.copy())
        for first in range(0, steps, _STEPS_AT_ONCE):
            yield (round_ + first / steps) / _ROUNDS
            heats = _HOT * (1 - np.arange(first, min(first + _STEPS_AT_ONCE, steps)) / steps)
            advance(walk, rng.random((len(heats), DRAWS_A_STEP)), heats)
