"""What a graph says about its observed variables, when others are hidden."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from dagviz.errors import InputError, check_names
from dagviz.graphs.ancestral import arrows_in, mag_marks, projection, two_headed_in, with_common_causes
from dagviz.graphs.arguments import GraphLike, as_graph
from dagviz.graphs.dag import edges, reachable
from dagviz.graphs.graph import Graph, among, arrows_of_member, graph_of, with_two_headed
from dagviz.graphs.names import nodes_named
from dagviz.graphs.partial_ancestral import is_member, pag_marks, plainest_member

Names = str | int | Iterable[str | int]


class Unfolded(NamedTuple):
    """A DAG with a graph's separations. Its first nodes are the graph's, and the rest are common causes."""

    dag: np.ndarray
    observed: list[int]


def mag(graph: GraphLike, hidden: Names = ()) -> Graph:
    """The maximal ancestral graph (MAG): what a diagram says about the variables that are observed.

    Two variables are joined if no set of observed variables makes them independent. a → b says that a causes
    b, directly or not, and that they may also share a hidden cause. a ↔ b says that neither causes the other,
    so a hidden cause explains their dependence.

    Args:
        graph: a DAG, or a diagram with two-headed edges: a Graph, a matrix, a labelled DataFrame, a networkx
            graph or a model. A CPDAG or a PAG is a whole class, and gives the MAG of one of its members.
        hidden: the names of the variables that are not measured. The graph's own latent ones count too.

    Returns:
        A Graph on the observed variables.

    Example:
        >>> import dagviz
        >>> dagviz.mag(dagviz.preset("fork"), hidden=["X1"])
        <Graph on 2 variables: X2 ↔ X3>
    """
    given = as_graph(graph)
    names = given.names if given.labelled else check_names(None, len(given.names))
    dag, observed = unfolded(given, nodes_named(hidden, names, "The hidden variable"))
    kept = _observed_part(given, observed)
    return Graph(
        [names[node] for node in observed],  # type: ignore[arg-type]
        mag_marks(*projection(dag, observed)),
        ancestral=True,
        labelled=given.labelled or len(observed) < len(names),
        title="the MAG",
        roles=kept.roles,
        positions=kept.positions,
    )


def pag(graph: GraphLike, hidden: Names = ()) -> Graph:
    """The partial ancestral graph (PAG): all that independences can tell, if causes may be hidden.

    It has the edges of the MAG. An arrowhead at b says that b does not cause a, and a tail at a says that a
    causes b. A circle says that the data cannot tell: models of both sorts have the same independences.

    Args:
        graph, hidden: as in `mag`.

    Returns:
        A Graph on the observed variables.

    Example:
        >>> import dagviz
        >>> dagviz.pag(dagviz.preset("admissions"))
        <Graph on 4 variables: grades o→ score, sport o→ score, score → grant>
    """
    member = mag(graph, hidden)
    return replace(member, marks=pag_marks(member.marks), weights=None, is_class=True, title="the PAG")  # type: ignore[arg-type]


def unfolded(graph: Graph, hidden: Iterable[int] = ()) -> Unfolded:
    """Of a class, it is one member. Refuses a graph that no DAG fits."""
    observed = sorted(set(range(len(graph.names))) - {*graph.hidden, *hidden})
    if graph.ancestral:
        marks = member_marks(graph)
        return Unfolded(with_common_causes(arrows_in(marks), two_headed_in(marks)), observed)
    if graph.is_mixed and graph.undirected.any():
        i, j = edges(graph.undirected)[0]
        raise InputError(
            f"A diagram with two-headed edges needs a direction on all its other edges, and "
            f"{graph.names[i]} — {graph.names[j]} has none. Make it an arrow."
        )
    return Unfolded(with_common_causes(arrows_of_member(graph), graph.two_headed), observed)


def member_marks(graph: Graph) -> np.ndarray:
    """A MAG's own marks, or those of one MAG of a PAG's class. Refuses marks that contradict each other."""
    if graph.is_class:
        if not is_member(member := plainest_member(graph.marks), graph.marks):
            raise InputError(
                f"The marks of {graph.title} are not the PAG of any causal model, so they say nothing "
                "consistent about independences or effects. FCI gives such marks when some of its tests err. "
                "The method 'ancestral' never does."
            )
        return member
    arrows = arrows_of_member(graph)
    for i, j in edges(graph.two_headed):
        if reachable(arrows, [i])[j]:
            a, b = graph.names[i], graph.names[j]
            raise InputError(
                f"In a MAG, {a} ↔ {b} says that neither causes the other, but arrows lead from {a} to {b}. "
                "Remove one of these edges, or write the graph as a DAG with two-headed edges."
            )
    return graph.marks


def projected(graph: Graph, hidden: Iterable[int] = ()) -> Graph:
    """A diagram on its observed variables alone, with the same separations and the same effects."""
    dag, observed = unfolded(graph, hidden)
    kept = _observed_part(graph, observed)
    if graph.ancestral:
        return replace((pag if graph.is_class else mag)(graph, hidden), title=graph.title)
    if graph.undirected.any():
        raise InputError(
            "A diagram with latent variables needs a direction on every edge: what is left of it once they "
            "are hidden depends on the directions. Make each line an arrow."
        )
    arrows, two_headed = projection(dag, observed)
    details: dict[str, Any] = {
        "title": graph.title,
        "roles": kept.roles,
        "positions": kept.positions,
        "notes": graph.notes,
    }
    return with_two_headed(graph_of(arrows, kept.names, **details), two_headed)


def _observed_part(graph: Graph, observed: list[int]) -> Graph:
    if not observed:
        raise InputError("Every variable is hidden. At least one must be observed.")
    return among(graph, observed)
