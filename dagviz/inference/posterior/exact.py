"""Independent draws from the posterior itself, for any local score on a few variables."""

import numpy as np

from dagviz.graphs.constraints import Constraints
from dagviz.graphs.subsets import empty_table
from dagviz.inference.posterior.draws import Draws, packed
from dagviz.inference.posterior.layers import draw_layers, draw_parents, extend_totals, sums_within
from dagviz.scores.local import LocalScore
from dagviz.solvers.monitor import Monitor
from dagviz.stopping import checkpoint

MAX_EXACT_VARIABLES = 16
_SETS_BETWEEN_PAUSES = 1 << 12


def exact_draws(
    score: LocalScore,
    n: int,
    constraints: Constraints,
    draws: int,
    rng: np.random.Generator,
    monitor: Monitor,
) -> Draws:
    """A DAG's weight is exp(−n · its score)."""

    def reach(done: float) -> None:
        checkpoint()
        monitor.advance(done)

    order, p = score.tie_order(), len(score.names)
    score.check_required(constraints)
    cost = empty_table(p)
    for done in score.fill(cost, order, constraints):
        reach(0.1 * done)
    weights = -n * (cost - cost.min(axis=1, keepdims=True))
    within, totals = sums_within(weights), np.zeros(1 << p)
    for start in range(1, len(totals), _SETS_BETWEEN_PAUSES):
        reach(0.2 + 0.4 * start / len(totals))
        extend_totals(within, totals, start, min(start + _SETS_BETWEEN_PAUSES, len(totals)))
    layers, parents = draw_layers(within, totals, draws, rng), np.empty((draws, p), np.int64)
    for j in range(p):
        reach(0.8 + 0.2 * j / p)
        parents[:, j] = draw_parents(weights[j], j, layers, rng)
    # The weights were shifted, one variable at a time, so that the best parent set has weight 1.
    return Draws(
        packed(parents[:, :, None] >> np.arange(p) & 1), order, totals[-1] - n * cost.min(axis=1).sum()
    )
