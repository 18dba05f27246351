"""A drawn model whose hidden variables act on the others, and are left out of the data."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dagviz.graphs.graph import Graph, among, graph_of
from dagviz.models.diagram import Diagram
from dagviz.models.linear import LinearSEM


def observed_model(diagram: Diagram) -> LinearSEM:
    """The true effects among the observed variables. An arrow may stand for paths through hidden ones.

    A hidden cause counts as noise here. If two variables share one, this model lacks the correlation of their
    noises, and so has another covariance than the data.
    """
    sem, hidden, observed = diagram.sem, list(diagram.hidden), list(diagram.observed)
    if not hidden:
        return sem
    weights = sem.weights.copy()
    for node in hidden:
        weights += np.outer(weights[:, node], weights[node])
    noise = sem.noise_variances + sem.noise_variances[hidden] @ weights[hidden] ** 2
    return LinearSEM(weights[np.ix_(observed, observed)], noise[observed], [sem.names[j] for j in observed])


def observed_first(graph: Graph, names: Sequence[str]) -> Graph:
    """With these variables first and in this order, and all its other nodes after them, marked as latent."""
    places = [graph.names.index(name) for name in names]
    laid = among(graph, [*places, *(node for node in range(len(graph.names)) if node not in places)])
    roles = [(node, role) for node, role in laid.roles if role != "latent"]
    return replace(laid, roles=(*roles, *((node, "latent") for node in range(len(names), len(laid.names)))))


def graph_with_hidden(diagram: Diagram, names: Sequence[str], title: str) -> Graph:
    """The drawing with its weights, on the data's variables and then the hidden ones."""
    places = np.array(diagram.positions)
    graph = graph_of(diagram.sem.weights, diagram.names, positions=places, roles=diagram.roles, title=title)
    return observed_first(graph, names)
