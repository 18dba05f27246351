"""The arrows of a DAG that experiments on the true one refute."""

from collections.abc import Sequence

import numpy as np

from dagviz.graphs.dag import Edge, edges


def refuted_edges(dag: np.ndarray, truth: np.ndarray, targets: Sequence[int]) -> list[Edge]:
    """Setting one variable shows the direction of each edge at it."""
    return [(i, j) for i, j in edges(dag & truth.T) if i in targets or j in targets]


def refutation(edge: Edge, targets: Sequence[int], names: Sequence[str]) -> str:
    """What was seen against a refuted edge, to follow "Setting"."""
    i, j = edge
    return f"{names[i]} does not move {names[j]}" if i in targets else f"{names[j]} moves {names[i]}"
