"""What the writers of graph files share, and a graph's way to and from the Build page."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from dagviz.errors import check_size
from dagviz.graphs.graph import Graph, graph_of
from dagviz.graphs.patterns import links_of
from dagviz.models.diagram import MAX_NODES, Diagram
from dagviz.models.linear import LinearSEM


def diagram_of(graph: Graph) -> Diagram:
    """A model to draw and edit. Noise variances that the file lacks are 1."""
    check_size(len(graph.names), MAX_NODES, "A drawn model")
    noise = np.ones(len(graph.names)) if graph.noise_variances is None else graph.noise_variances
    drawn = Diagram.of(LinearSEM(graph.weights, noise, graph.names), graph.positions)
    return replace(drawn, roles=graph.roles)


def drawn_graph(diagram: Diagram) -> Graph:
    sem, positions = diagram.sem, np.array(diagram.positions)
    return graph_of(
        sem.weights,
        sem.names,
        positions=positions,
        noise_variances=sem.noise_variances,
        roles=diagram.roles,
        title="the graph drawn on Build",
    )


@dataclass(frozen=True)
class Link:
    source: str
    target: str
    weight: float | None
    directed: bool


def links(graph: Graph) -> Iterator[Link]:
    """Each edge once, of a graph with no cycle."""
    for i, j, directed in links_of(graph.pattern):
        weight = float(graph.weights[i, j]) if graph.weighted else None
        yield Link(graph.names[i], graph.names[j], weight, directed)


def number_text(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(float(value) + 0.0).removesuffix(".0")
