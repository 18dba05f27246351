"""A user's graph, laid on the variables of their data."""

from typing import Any

import numpy as np

from dagviz.errors import InputError
from dagviz.graphs.arguments import GivenGraph, labels_of
from dagviz.graphs.cpdag import extend_to_dag
from dagviz.graphs.dag import check_dag


def laid_on(graph: GivenGraph, data: Any, names: tuple[str, ...]) -> tuple[np.ndarray, tuple[str, ...]]:
    """The graph's pattern and the variables' names. Data with no labels take those of the graph."""
    labelled = hasattr(data, "names") or (hasattr(data, "columns") and labels_of(data.columns))
    pattern = (graph if labelled else graph._replace(names=None)).on(names) != 0
    return pattern, names if labelled or not graph.names else graph.names


def dag_of(pattern: np.ndarray, names: tuple[str, ...]) -> np.ndarray:
    """The pattern itself if it is a DAG, and else one way to orient its lines."""
    lines = pattern & pattern.T & ~np.eye(len(names), dtype=bool)
    check_dag(pattern & ~lines, names)
    if not lines.any():
        return pattern
    dag, consistent = extend_to_dag(pattern)
    if not consistent:
        raise InputError("No DAG has just the arrows and v-structures of this partly directed graph.")
    return dag
