"""What follows from the drawn model: its CPDAG and its four matrices."""

import numpy as np

from dagviz.figures import panels
from dagviz.figures.drawing import Drawing
from dagviz.figures.svg import graph_svg
from dagviz.graphs.cpdag import cpdag
from dagviz.graphs.patterns import arrows_of
from dagviz.models.diagram import Diagram
from dagviz.models.linear import LinearSEM
from dagviz.ui import projector, show, state
from dagviz.words import count


def drawing() -> Drawing:
    """Of the CPDAG."""
    diagram = state.scenario().diagram
    graph = state.memo("build.pattern", diagram.model_key, lambda: cpdag(diagram.sem.weights))
    return projector.fitted(Drawing(graph, diagram.names, diagram.positions), 3.3, 290)


def pattern() -> None:
    diagram = state.scenario().diagram
    show.picture(
        "cpdag", state.memo("build.cpdag", (diagram, state.presenting()), lambda: _pattern_card(diagram))
    )


def matrices() -> None:
    diagram = state.scenario().diagram
    show.picture("matrices", state.memo("build.matrices", diagram.model_key, lambda: _matrices(diagram.sem)))


def _pattern_card(diagram: Diagram) -> str:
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
