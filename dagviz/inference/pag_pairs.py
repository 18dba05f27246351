"""Two graphs as PAGs on their observed variables, so that they can be compared when causes may be hidden."""

from dataclasses import replace

import numpy as np

from dagviz.errors import InputError
from dagviz.graphs.arguments import matched
from dagviz.graphs.graph import Graph, among, labels_in
from dagviz.graphs.hidden import pag
from dagviz.graphs.marks import CIRCLE, HEAD

AS_PAGS = (
    "Since causes may be hidden, both graphs were compared as PAGs: all that independences among the "
    "observed variables can tell."
)


def has_hidden_causes(graph: Graph) -> bool:
    return graph.is_mixed or bool(graph.hidden)


def as_pags(estimate: Graph, truth: Graph) -> tuple[Graph, Graph, tuple[str, ...]]:
    """In the truth's order, and with notes. What one graph marks as latent is hidden in the other too."""
    hidden = estimate.hidden, truth.hidden
    if len(estimate.names) == len(truth.names) and not all(hidden):
        estimate = matched(estimate, labels_in(truth), "The estimate")
        hidden = (estimate.hidden + truth.hidden,) * 2
    found, notes = _as_pag(estimate, hidden[0], "The estimate")
    true, true_notes = _as_pag(truth, hidden[1], "The truth")
    return matched(found, labels_in(true), "The estimate"), true, (AS_PAGS, *notes, *true_notes)


def _as_pag(graph: Graph, hidden: tuple[int, ...], what: str) -> tuple[Graph, tuple[str, ...]]:
    if graph.kind == "pag" and not hidden:
        return graph, ()
    if graph.kind == "inconsistent" and not hidden and not graph.is_mixed:
        marks = np.where(graph.marks == HEAD, HEAD, CIRCLE * (graph.marks != 0))
        note = (
            f"{what} stands for no Markov class. So its arrowheads were compared just as they are drawn, and "
            "its other ends as circles."
        )
        return Graph(graph.names, marks, ancestral=True, is_class=True, labelled=graph.labelled), (note,)
    try:
        return pag(graph, [graph.names[node] for node in hidden]), ()
    except InputError as error:
        raise InputError(f"{what} has no PAG. {error}") from None


def adjacencies_of(graph: Graph) -> Graph:
    """For a graph with a cycle: a circle at each end of each edge between observed variables."""
    kept = among(graph, [node for node in range(len(graph.names)) if node not in graph.hidden])
    marks = CIRCLE * ((kept.marks != 0) & ~np.eye(len(kept.names), dtype=bool))
    return replace(Graph(kept.names, marks, ancestral=True, is_class=True), labelled=kept.labelled)
