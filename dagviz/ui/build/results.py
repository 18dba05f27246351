"""What follows from the drawn model: its CPDAG, or with hidden variables its PAG, and its four matrices."""

import numpy as np

from dagviz.figures import panels
from dagviz.figures.drawing import Drawing, drawing_of
from dagviz.figures.svg import graph_svg
from dagviz.graphs.cpdag import cpdag
from dagviz.graphs.graph import Graph, graph_of
from dagviz.graphs.hidden import pag
from dagviz.graphs.marks import CIRCLE, HEAD
from dagviz.graphs.patterns import arrows_of
from dagviz.models.diagram import Diagram
from dagviz.models.linear import LinearSEM
from dagviz.ui import projector, show, state
from dagviz.words import count


def drawing() -> Drawing:
    """Of the CPDAG, or of the observed variables' PAG."""
    diagram = state.scenario().diagram
    if diagram.hidden:
        places = tuple(diagram.positions[node] for node in diagram.observed)
        return projector.fitted(drawing_of(_pag(diagram), places), 3.3, 360)
    graph = state.memo("build.pattern", diagram.model_key, lambda: cpdag(diagram.sem.weights))
    return projector.fitted(Drawing(graph, diagram.names, diagram.positions), 3.3, 290)


def _pag(diagram: Diagram) -> Graph:
    hidden = [diagram.names[node] for node in diagram.hidden]
    return state.memo(
        "build.pag", diagram.model_key, lambda: pag(graph_of(diagram.sem.weights, diagram.names), hidden)
    )


def pattern() -> None:
    diagram = state.scenario().diagram
    show.picture(
        "cpdag",
        state.memo(
            "build.cpdag",
            (diagram, state.presenting(), state.hidden("pages")),
            lambda: _pattern_card(diagram),
        ),
    )


def matrices() -> None:
    diagram = state.scenario().diagram
    if diagram.hidden:
        show.caption(
            "These matrices describe the whole model, hidden variables included. Data reveal only the rows "
            "and columns of Σ that belong to observed variables."
        )
    show.picture("matrices", state.memo("build.matrices", diagram.model_key, lambda: _matrices(diagram.sem)))


def _pag_card(diagram: Diagram) -> str:
    graph, hidden = _pag(diagram), diagram.hidden
    missing = diagram.names[hidden[0]] if len(hidden) == 1 else f"the {len(hidden)} hidden variables"
    sentences = [
        f"The data have no column for {missing}.",
        "" if graph.marks.any() else "No two observed variables depend on each other, so there is no edge.",
        "An arrowhead at a variable says that it does not cause its neighbour."
        if HEAD in graph.marks
        else "",
        "A circle at a variable says that the data cannot tell whether it causes its neighbour."
        if CIRCLE in graph.marks
        else "",
        "Two arrowheads reveal a hidden common cause." if graph.two_headed.any() else "",
        "" if state.hidden("pages") else "The page “Hidden causes” explains more.",
    ]
    note = " ".join(filter(None, sentences))
    return panels.row(
        [panels.card(graph_svg(drawing()), "PAG: what the observed variables reveal", note)], 34
    )


def _pattern_card(diagram: Diagram) -> str:
    if diagram.hidden:
        return _pag_card(diagram)
    graph = drawing().graph
    arrows = int(np.count_nonzero(arrows_of(graph)))
    note = (
        f"{count(arrows, 'arrow')} and {count(len(diagram.edges) - arrows, 'line')}. Several DAGs can have "
        "the same independences. They all agree on an arrow, and they disagree on the direction of a line."
        if diagram.edges
        else "With no edges, the variables are independent, and this is the only DAG that says so."
    )
    picture = graph_svg(drawing())
    return panels.row([panels.card(picture, "CPDAG: what independences reveal", note)], 42)


def _matrices(sem: LinearSEM) -> str:
    with np.errstate(over="ignore", invalid="ignore"):
        shown = [
            ("Weights B", sem.weights, "Each row's direct effect on each column"),
            ("Noise variances Ω", np.diag(sem.noise_variances), "Each variable's own randomness"),
            ("Covariance Σ", sem.covariance(), "All that Gaussian data can reveal"),
            ("Precision Θ = Σ⁻¹", sem.precision(), "A 0 means independent, given all the others"),
        ]
    cards = [panels.card(_table(values, sem.names), title, note) for title, values, note in shown]
    return panels.row(cards) if len(sem.names) <= 5 else panels.row(cards[:2]) + panels.row(cards[2:])


def _table(values: np.ndarray, names: tuple[str, ...]) -> str:
    # The margin below the largest float leaves room for the shading's arithmetic.
    if not (np.abs(values) < 1e300).all():
        return panels.sentence("Too large to compute: weights multiply along paths. Use smaller weights.")
    return panels.matrix(values, names)
