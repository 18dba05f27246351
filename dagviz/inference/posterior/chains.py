"""Draws by MCMC, for more variables than can be summed: several chains of the steps in blocks.py."""

import numpy as np

from dagviz.graphs.constraints import Constraints
from dagviz.inference.posterior.blocks import Landscape, advance
from dagviz.inference.posterior.draws import Draws, packed
from dagviz.scores.gaussian import GaussianScore
from dagviz.solvers.monitor import UNWATCHED, Monitor
from dagviz.solvers.order_search.solver import order_search
from dagviz.stopping import checkpoint

CHAINS = 4
_WARM_UP_SHARE, _MOST_FOR_FULL_SPACING = 0.25, 20
_STEPS_BETWEEN_PAUSES = 500


def chain_draws(
    score: GaussianScore,
    n: int,
    constraints: Constraints,
    draws: int,
    rng: np.random.Generator,
    monitor: Monitor,
) -> Draws:
    """A DAG's weight is exp(−n · its score). Each chain starts where an order search of its own has ended."""
    order, p = score.tie_order(), len(score.names)
    block, each = np.ix_(order, order), -(-draws // CHAINS)
    states = []
    for _ in range(CHAINS):
        checkpoint()
        found = order_search(score.data, constraints, UNWATCHED, rng=rng, price=score.price)
        states.append(np.ascontiguousarray((found.weights != 0)[block] | constraints.required[block]))
    land = Landscape(
        np.array([matrix[block] for matrix in score.correlations]),
        score.bases[order],
        n * score.row_shares[order],
        n * score.price,
        constraints.permuted(order).rules,
        _affinity(np.mean(states, axis=0)),
    )
    # A step for each variable between draws, and half as many where that would take too long.
    spacing, warm_up = max(min(p, _MOST_FOR_FULL_SPACING), p // 2), int(each * _WARM_UP_SHARE) + 1
    parents, seen = np.empty((CHAINS, each, p, -(-p // 8)), np.uint8), np.zeros((p, p))
    for turn in range(-warm_up, each):
        if turn % -(-_STEPS_BETWEEN_PAUSES // (CHAINS * spacing)) == 0:
            checkpoint()
            monitor.advance((turn + warm_up) / (each + warm_up))
            # Only while no draw is kept: a guide that kept changing would change what is drawn.
            if -warm_up < turn < 0:
                land = land._replace(affinity=_affinity(seen / (CHAINS * (turn + warm_up))))
        for chain, dag in enumerate(states):
            advance(dag, land, spacing, rng)
            if turn < 0:
                seen += dag
            else:
                parents[chain, turn] = packed(dag.T)
    return Draws(parents.reshape(CHAINS * each, p, -1), order, chains=CHAINS)


def _affinity(edge_shares: np.ndarray) -> np.ndarray:
    """Every pair keeps some, so that any edge can be found."""
    return edge_shares + edge_shares.T + 0.5 / len(edge_shares)
