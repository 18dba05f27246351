"""How far one number for each variable gives the causal order away.

Simulated variances tend to rise along the arrows (Reisach, Seiler and Weichwald, NeurIPS 2021). So does each
variable's R² on all the others, which standardizing cannot hide (Reisach et al., NeurIPS 2023).
"""

from typing import Any

import numpy as np

from dagviz.graphs.arguments import GraphLike, as_graph
from dagviz.graphs.dag import check_dag
from dagviz.inference.matching import laid_on
from dagviz.models.covariance import Covariance, variance_inflation
from dagviz.models.table import as_covariance

# Sizes this close, in relative terms, differ by rounding error alone.
_TIED = 1e-9


def varsortability(data: Any, graph: GraphLike) -> float | None:
    """The share of a DAG's directed paths along which the variance rises.

    Each pair of ends counts once for each length of path between them, and a tie counts half.

    Args:
        data: an array, a DataFrame, a Table or a Covariance.
        graph: the true DAG: a matrix, a DataFrame, a networkx graph, a model or a result. If both
            have labels, they are matched by name.

    Returns:
        1 if sorting by variance gives a causal order, 0 if it gives the reverse, and 0.5 if variances
        say nothing. None if the graph has no edges.

    Example:
        >>> import dagviz
        >>> sem = dagviz.LinearSEM([[0, 2], [0, 0]], [1, 1])
        >>> rows = sem.sample(100)
        >>> dagviz.varsortability(rows, sem), dagviz.varsortability(rows / rows.std(axis=0), sem)
        (1.0, 0.5)
    """
    covariance, dag = _matched(data, graph)
    return rising_share(dag, np.diag(covariance.matrix))


def r2_sortability(data: Any, graph: GraphLike) -> float | None:
    """The share of a DAG's directed paths along which R², of a variable on all the others, rises.

    Paths and ties count as in `varsortability`. Unlike that, it does not depend on the units.

    Args:
        data: an array, a DataFrame, a Table or a Covariance.
        graph: the true DAG, as for `varsortability`.

    Returns:
        A number from 0 to 1, where 0.5 means that R² says nothing. None if the graph has no edges.

    Example:
        >>> import dagviz
        >>> sem = dagviz.preset("collider")
        >>> dagviz.r2_sortability(sem.sample(1000), sem)
        1.0
    """
    covariance, dag = _matched(data, graph)
    return rising_share(dag, variance_inflation(covariance))


def rising_share(dag: np.ndarray, sizes: np.ndarray) -> float | None:
    """The sortability of any positive sizes."""
    ratio = sizes[None, :] / sizes[:, None]
    credit = np.where(np.abs(ratio - 1) < _TIED, 0.5, ratio > 1)
    step = (dag != 0).astype(float)
    paths, rising, total = step, 0.0, 0.0
    while paths.any():
        rising, total = rising + (paths * credit).sum(), total + paths.sum()
        paths = np.minimum(paths @ step, 1)
    return float(rising / total) if total else None


def _matched(data: Any, graph: GraphLike) -> tuple[Covariance, np.ndarray]:
    found = laid_on(graph, data)
    dag = as_graph(graph).weights[np.ix_(found.nodes, found.nodes)]
    return as_covariance(found.data), check_dag(dag, found.graph.names)
