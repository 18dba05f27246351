"""From a solver's weight matrix to a DAG."""

import numpy as np

from dagviz.graphs.dag import break_cycles, edges
from dagviz.solvers.result import DroppedEdge


def prune(
    weights: np.ndarray, threshold: float, required: np.ndarray | None = None
) -> tuple[np.ndarray, tuple[DroppedEdge, ...]]:
    """Drop weights under `threshold` in size, then the weakest edge of any cycle. Required edges stay.

    Returns the DAG and what was dropped, strongest first.
    """
    large = np.abs(weights) >= threshold
    if required is not None:
        large |= required
    dag = break_cycles(np.where(large, weights, 0.0), required)
    dropped = [
        DroppedEdge(i, j, float(weights[i, j]), "cycle" if large[i, j] else "threshold")
        for i, j in edges(weights != dag)
    ]
    return dag, tuple(sorted(dropped, key=lambda edge: -abs(edge.weight)))
