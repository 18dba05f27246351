"""A graph as a user passes it: a matrix, a labelled DataFrame, a networkx graph, a model or a result."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from dagviz.errors import InputError, check_list, check_names, check_square, quoted

GraphLike = Any


class GivenGraph(NamedTuple):
    weights: np.ndarray
    """A float copy. An undirected edge is non-zero both ways."""
    names: tuple[str, ...] | None
    """None if it came with no labels."""

    def on(self, names: Sequence[str] | None, what: str = "The graph") -> np.ndarray:
        """The weights in the order of `names`. Without labels on both sides, nodes go by their places."""
        if names is not None and self.names is not None:
            return self.weights[np.ix_(*[places_of(names, self.names, what)] * 2)]
        if names is not None and len(names) != len(self.weights):
            raise InputError(f"{what} has {len(self.weights)} nodes, and there are {len(names)} variables.")
        return self.weights

    def named(self, names: Sequence[str] | None) -> tuple[np.ndarray, tuple[str, ...]]:
        """For a `names` argument: its own labels in another order arrange it, and others rename it."""
        chosen = check_names(self.names if names is None else names, len(self.weights))
        return self.on(chosen if set(chosen) == set(self.names or ()) else None), chosen

    def for_variables(self, names: tuple[str, ...], what: str) -> np.ndarray:
        """As `on`, but X1, X2, … on one side alone are defaults, and stand for places."""
        by_place = set(names) != set(self.names or ()) and (are_defaults(names) or are_defaults(self.names))
        return (self._replace(names=None) if by_place else self).on(names, what)


def are_defaults(names: Sequence[str] | None) -> bool:
    return names is None or tuple(names) == check_names(None, len(names))


def as_graph(graph: GraphLike, what: str = "The graph") -> GivenGraph:
    if isinstance(graph, GivenGraph):
        return graph
    if hasattr(graph, "is_directed") and hasattr(graph, "nodes"):
        return _of_networkx(graph, what)
    if hasattr(graph, "columns") and hasattr(graph, "index"):
        return labelled_square(graph, what)
    for field in ("weights", "graph"):
        if hasattr(graph, field) and hasattr(graph, "names"):
            return GivenGraph(check_square(getattr(graph, field), what), tuple(graph.names))
    return GivenGraph(check_square(graph, what), None)


def labels_of(labels: Sequence[object]) -> tuple[str, ...] | None:
    """0, 1, 2, … in that order are what pandas and networkx give to unlabelled things."""
    return None if list(labels) == list(range(len(labels))) else check_names(labels, len(labels))


def places_of(wanted: Sequence[str], names: Sequence[str], what: str) -> list[int]:
    """Where each of `wanted` stands among `names`, which must be the same in some order."""
    place = {name: index for index, name in enumerate(names)}
    lacking, spare = [name for name in wanted if name not in place], sorted(set(names) - set(wanted))
    if lacking or spare:
        faults = ([f"lacks {quoted(lacking)}"] if lacking else []) + (
            [f"also has {quoted(spare)}"] if spare else []
        )
        raise InputError(f"{what} is matched by name, and {' and '.join(faults)}.")
    return [place[name] for name in wanted]


def node_named(node: object, names: Sequence[str], what: str) -> int:
    """A variable's place, from its name or from the place itself."""
    if isinstance(node, int | np.integer) and not isinstance(node, bool) and 0 <= node < len(names):
        return int(node)
    if isinstance(node, str) and node in names:
        return list(names).index(node)
    raise InputError(f"{what}, {repr(node)[:60]}, is no variable. There are {quoted(names, 20)}.")


def nodes_named(nodes: Any, names: Sequence[str], what: str) -> tuple[int, ...]:
    """One variable may stand without its list."""
    listed = [nodes] if isinstance(nodes, str | int | np.integer) else check_list(nodes, what)
    return tuple(sorted({node_named(node, names, what) for node in listed}))


def labelled_square(frame: Any, what: str) -> GivenGraph:
    """A square DataFrame, with its rows put in the order of its columns."""
    values, rows, columns = check_square(frame, what), labels_of(frame.index), labels_of(frame.columns)
    if rows and columns:
        values = values[places_of(columns, rows, f"{what}'s list of rows")]
    return GivenGraph(values, columns or rows)


def _of_networkx(graph: Any, what: str) -> GivenGraph:
    import networkx as nx  # already loaded, by whoever made the graph

    nodes = list(range(len(graph))) if set(graph) == set(range(len(graph))) else list(graph)
    try:
        weights = nx.to_numpy_array(graph, nodes)
    except (TypeError, ValueError) as error:
        raise InputError(f"{what} has a weight that is not a number: {error}") from None
    return GivenGraph(check_square(weights, what), labels_of(nodes))
