"""A graph as a user passes it: a matrix, a labelled DataFrame, a networkx graph, a model or a result."""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np

from dagviz.errors import InputError, check_square, quoted
from dagviz.graphs.graph import Graph, among, check_unmixed, graph_of, labels_in
from dagviz.graphs.names import Labels, arranged_as, labels_of, places_of, unlabelled

GraphLike = Any


def as_graph(graph: GraphLike, what: str = "The graph") -> Graph:
    """A result gives its DAG or PAG. In a matrix, equal entries both ways are a line, and others a cycle."""
    if isinstance(graph, Graph):
        return graph
    if isinstance(found := getattr(graph, "graph", None), Graph) and found.is_mixed:
        return found
    weights, labels = _matrix_of(graph, what)
    return graph_of(weights, labels.names, labelled=labels.given)


def claimed_graph(graph: GraphLike, what: str = "The graph") -> Graph:
    """For a question that ignores weights. A result gives its `.graph`, and any pair of entries is a line."""
    if isinstance(found := getattr(graph, "graph", graph), Graph):
        return found
    weights, labels = _matrix_of(graph, what)
    return graph_of(weights != 0, labels.names, labelled=labels.given)


def matched(graph: Graph, to: Labels, what: str) -> Graph:
    """With its nodes in the order of the same variables in `to`."""
    return among(graph, places_of(to, labels_in(graph), what))


def named_matrix(
    matrix: GraphLike, names: Sequence[str] | None, what: str
) -> tuple[np.ndarray, tuple[str, ...]]:
    """A float copy of a square argument, and its names, as a `names` argument arranges or replaces them."""
    values, labels = _matrix_of(matrix, what)
    places, chosen = arranged_as(labels, names)
    return values.take(places, 0).take(places, 1), chosen


def _matrix_of(graph: GraphLike, what: str) -> tuple[np.ndarray, Labels]:
    if isinstance(found := getattr(graph, "graph", graph), Graph):
        check_unmixed(found, "A matrix of weights", "Draw each hidden cause as a variable of its own.")
    if isinstance(graph, Graph):
        return graph.weights.astype(float), labels_in(graph)
    if hasattr(graph, "is_directed") and hasattr(graph, "nodes"):
        return _of_networkx(graph, what)
    if hasattr(graph, "columns") and hasattr(graph, "index"):
        return _of_frame(graph, what)
    for field in ("weights", "graph"):
        if hasattr(graph, field) and hasattr(graph, "names"):
            return check_square(getattr(graph, field), what), Labels(tuple(graph.names))
    if isinstance(graph, str | os.PathLike):
        raise InputError(f"{what} is given as the text {quoted([graph])}. To open a file, use read_graph.")
    values = check_square(graph, what)
    return values, unlabelled(len(values))


def _of_frame(frame: Any, what: str) -> tuple[np.ndarray, Labels]:
    """Its rows are put in the order of its columns. Rows that are only numbered are in that order already."""
    values, rows, columns = check_square(frame, what), labels_of(frame.index), labels_of(frame.columns)
    if (rows.given and columns.given) or set(rows.names) == set(columns.names):
        return values[places_of(columns, rows, f"{what}'s list of rows")], columns
    return values, columns if columns.given else rows


def _of_networkx(graph: Any, what: str) -> tuple[np.ndarray, Labels]:
    import networkx as nx  # already loaded, by whoever made the graph

    nodes = list(range(len(graph))) if set(graph) == set(range(len(graph))) else list(graph)
    try:
        weights = nx.to_numpy_array(graph, nodes)
    except (TypeError, ValueError) as error:
        raise InputError(f"{what} has a weight that is not a number: {error}") from None
    return check_square(weights, what), labels_of(nodes)
