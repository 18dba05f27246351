"""What the writers of graph files share, and a graph's way to and from the Build page."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from dagviz.errors import InputError, check_size, quoted
from dagviz.graphs.dag import Edge, edges
from dagviz.graphs.graph import Graph, graph_of
from dagviz.graphs.layout import free_place
from dagviz.graphs.marks import links_of_graph
from dagviz.models.diagram import MAX_NODES, Diagram
from dagviz.models.linear import LinearSEM

_ENOUGH_ROOM = 0.25


def diagram_of(graph: Graph) -> Diagram:
    """A model to draw and edit. Noise variances that the file lacks are 1, and each ↔ becomes a node."""
    if graph.ancestral:
        raise InputError(
            f"This graph is a {graph.kind.upper()}: it sums up many models with hidden causes, and Build "
            "needs one model to simulate from. Draw a DAG, and mark its unmeasured variables as hidden. Or "
            "upload a table on the Data page, and give this graph there as the reference."
        )
    p, causes = len(graph.names), _common_causes(graph)
    check_size(p + len(causes), MAX_NODES, "A drawn model")
    weights, noise = np.pad(graph.weights.astype(float), (0, len(causes))), np.ones(p + len(causes))
    if graph.noise_variances is not None:
        noise[:p] = graph.noise_variances
    positions = graph.positions
    for node, pair in enumerate(causes.values(), p):
        weights[node, pair] = 1
        if positions is not None:
            positions = np.vstack([positions, _place_beside(pair, positions)])
    drawn = Diagram.of(LinearSEM(weights, noise, (*graph.names, *causes)), positions)
    return replace(drawn, roles=(*graph.roles, *((node, "latent") for node in range(p, len(weights)))))


def diagram_notes(graph: Graph) -> tuple[str, ...]:
    """What was assumed in reading the graph, and in making its diagram."""
    causes = [
        f"{name} for {graph.names[i]} ↔ {graph.names[j]}" for name, (i, j) in _common_causes(graph).items()
    ]
    if not causes:
        return graph.notes
    return (
        "A two-headed edge stands for a common cause that is not measured. Each became a hidden variable, "
        f"drawn dashed, with weight 1 on both of its arrows: {quoted(causes)}.",
        *graph.notes,
    )


def _common_causes(graph: Graph) -> dict[str, Edge]:
    taken = {name.strip().upper() for name in graph.names}
    names = (name for number in count(1) if (name := f"U{number}") not in taken)
    return dict(zip(names, edges(np.triu(graph.two_headed)), strict=False))


def _place_beside(pair: Edge, positions: np.ndarray) -> np.ndarray:
    """Off the middle of the pair: the nearest spot with room, above them if there is a choice."""
    first, second = positions[list(pair)]
    across = np.array([second[1] - first[1], first[0] - second[0]])
    across *= (-1 if across[1] > 0 else 1) / (np.linalg.norm(across) or 1)
    steps = np.array([0.35, -0.35, 0.6, -0.6, 0.85, -0.85])[:, None]
    middle = (first + second) / 2
    spots = np.vstack([np.clip(middle + steps * across, 0, 1), free_place(positions)])
    room = np.linalg.norm(spots[:, None] - np.vstack([positions, middle]), axis=2).min(axis=1)
    return spots[np.minimum(room, _ENOUGH_ROOM).argmax()]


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
    sign: str
    """One of those in `graphs/marks.py`, such as "→"."""

    @property
    def directed(self) -> bool:
        return self.sign == "→"


def links(graph: Graph) -> Iterator[Link]:
    """Each edge once, of a graph with no cycle."""
    for i, sign, j in links_of_graph(graph):
        weight = float(graph.weights[i, j]) if graph.weighted and sign != "↔" else None
        yield Link(graph.names[i], graph.names[j], weight, sign)


def number_text(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(float(value) + 0.0).removesuffix(".0")
