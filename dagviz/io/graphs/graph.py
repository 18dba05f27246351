"""A graph as files hold it: named nodes and edges, with weights, places and noise where they are given."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from unicodedata import normalize

import numpy as np

from dagviz.errors import InputError, check_names, check_size, quoted
from dagviz.graphs.dag import edges, graph_summary
from dagviz.graphs.reference import Reference
from dagviz.models.diagram import MAX_NODES, Diagram
from dagviz.models.linear import LinearSEM
from dagviz.report import NamedGraph


@dataclass(frozen=True, eq=False)
class Graph(NamedGraph):
    """A DAG, unless it was read with `dag=False` or is to be written. A CPDAG is a boolean matrix."""

    weights: np.ndarray
    """[i, j] is i → j. An edge whose file gives no weight has weight 1."""
    names: tuple[str, ...]
    positions: np.ndarray | None = None
    """In the unit square, with y pointing down."""
    noise_variances: np.ndarray | None = None
    weighted: bool = True
    notes: tuple[str, ...] = ()
    """What was skipped or assumed."""
    is_matrix: bool = False
    """Whether the file was a matrix, so that the direction of its edges was assumed."""
    roles: tuple[tuple[int, str], ...] = ()
    """DAGitty's marks as (node, role), such as (0, "exposure")."""
    undirected: np.ndarray | None = None
    """With `dag=False`, which edges are lines. Any other pair that is joined both ways is a cycle."""

    def __repr__(self) -> str:
        return f"<Graph on {graph_summary(self.weights, self.names)}>"

    def aligned(self, names: Sequence[str]) -> np.ndarray:
        """The weights among `names`, in their order. Other nodes are left out, with their edges."""
        places = self._places(names)
        return self.weights[np.ix_(places, places)]

    def as_reference(self, names: Sequence[str]) -> Reference:
        """What a graph on `names` can be compared with."""
        among = np.ix_(*[self._places(names)] * 2)
        return Reference.of(self.weights[among], None if self.undirected is None else self.undirected[among])

    def aligned_positions(self, names: Sequence[str]) -> tuple[tuple[float, ...], ...] | None:
        if self.positions is None:
            return None
        return tuple(map(tuple, self.positions[self._places(names)].tolist()))

    def alignment_notes(self, names: Sequence[str]) -> tuple[str, ...]:
        """What `aligned` leaves out, for the user to read."""
        kept = set(self._places(names))
        if not (others := [name for place, name in enumerate(self.names) if place not in kept]):
            return ()
        return (
            f"The data lack the graph's {quoted(others)}, left out with every edge there. "
            "No edge stands in for a path through a node that was left out.",
        )

    def _places(self, names: Sequence[str]) -> list[int]:
        # An accent may be composed otherwise in another program's file.
        known = {normalize("NFC", name): place for place, name in enumerate(self.names)}
        known |= {name: place for place, name in enumerate(self.names)}
        wanted = [
            name if name in known else normalize("NFC", name) for name in check_names(names, len(names))
        ]
        if absent := [name for name in wanted if name not in known]:
            raise InputError(
                f"The graph has no node for the data's {quoted(absent)}. "
                f"Nodes are matched by name, and the graph's are {quoted(self.names, 20)}."
            )
        return [known[name] for name in wanted]

    def to_diagram(self) -> Diagram:
        """A model to draw and edit. Noise variances that the file lacks are 1."""
        check_size(len(self.names), MAX_NODES, "A drawn model")
        noise = np.ones(len(self.names)) if self.noise_variances is None else self.noise_variances
        drawn = Diagram.of(LinearSEM(self.weights, noise, self.names), self.positions)
        return replace(drawn, roles=self.roles)

    @classmethod
    def of(cls, diagram: Diagram) -> "Graph":
        sem, positions = diagram.sem, np.array(diagram.positions)
        return cls(sem.weights, sem.names, positions, sem.noise_variances, roles=diagram.roles)


@dataclass(frozen=True)
class Link:
    source: str
    target: str
    weight: float | None
    directed: bool


def links(graph: Graph) -> Iterator[Link]:
    """Each edge once, for writers."""
    for i, j in edges(graph.weights):
        directed = not graph.weights[j, i]
        if directed or i < j:
            weight = float(graph.weights[i, j]) if graph.weighted else None
            yield Link(graph.names[i], graph.names[j], weight, directed)


def number_text(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(float(value) + 0.0).removesuffix(".0")
