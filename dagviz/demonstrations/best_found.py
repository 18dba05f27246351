"""One best-found quasi-MCP optimum for all pages.

Outside the certificate the exact search and the descent from every set of parents each beat the other
now and then. Where both can run, the lower score stands.
"""

from dataclasses import replace

import numpy as np

from dagviz.demonstrations.small_optima import MAX_SMALL_VARIABLES, TIE, SubsetFits, decode
from dagviz.graphs.dag import bits, to_parents
from dagviz.graphs.knowledge import Knowledge
from dagviz.models.covariance import Covariance
from dagviz.scores.edge_count import edge_count_score, quasi_mcp_score
from dagviz.scores.quasi_mcp import polish
from dagviz.solvers.result import Result

_SWEEPS = 5000


def best_found(
    data: Covariance, exact: Result, lam: float, delta: float, knowledge: Knowledge | None = None
) -> Result:
    """The result of the exact search, or a better one."""
    p = len(data.names)
    if exact.certified or exact.status == "stopped" or knowledge or p > MAX_SMALL_VARIABLES:
        return exact
    rival = SubsetFits(data.matrix[None]).optima(lam, delta)
    to_beat = quasi_mcp_score(data, exact.weights, lam, delta) - TIE
    if not rival.score[0] < to_beat:
        return exact
    weights = _weights_on(data, decode(rival.graphs[0, 0], p), lam, delta)
    if not quasi_mcp_score(data, weights, lam, delta) < to_beat:
        return exact
    return replace(exact, weights=weights, score=edge_count_score(data, weights))


def _weights_on(data: Covariance, dag: np.ndarray, lam: float, delta: float) -> np.ndarray:
    """For each variable, the best descent that starts on its parents or on more, and ends among them."""
    weights = data.regress(dag)[0]
    for j, parents in enumerate(to_parents(dag)):
        for start in range(1 << len(dag)):
            if start >> j & 1 or parents & ~start:
                continue
            family = np.zeros_like(dag)
            family[list(bits(start)), j] = True
            slopes, tried = data.regress(family)[0][:, j].copy(), weights.copy()
            polish(data.matrix, j, slopes, start, 0, lam, delta, _SWEEPS, _SWEEPS)
            tried[:, j] = slopes
            if not slopes[~dag[:, j]].any():
                weights = min(weights, tried, key=lambda each: quasi_mcp_score(data, each, lam, delta))
    return weights
