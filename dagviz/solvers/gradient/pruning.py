"""From a solver's weight matrix to a DAG."""

import numpy as np

from dagviz.graphs.dag import break_cycles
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
    lost = weights != dag
    order = np.argsort(-np.abs(weights[lost]), kind="stable")
    columns = (*lost.nonzero(), weights[lost], np.where(large[lost], "cycle", "threshold"))
    return dag, tuple(map(DroppedEdge, *(column[order].tolist() for column in columns)))
