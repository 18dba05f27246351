"""The picture of a model that was drawn on Build."""

from dagviz.figures.drawing import Drawing
from dagviz.models.diagram import Diagram


def model_drawing(diagram: Diagram) -> Drawing:
    """With its weights, its noise variances and its hidden nodes."""
    sem = diagram.sem
    return Drawing(
        sem.weights, sem.names, diagram.positions, sem.noise_variances, hidden=frozenset(diagram.hidden)
    )
