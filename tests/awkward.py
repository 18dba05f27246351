"""Scenarios at the edges of what the pages take."""

import numpy as np

import dagviz
from dagviz.lessons.route import LESSON_PAGES
from dagviz.models.diagram import Diagram
from dagviz.models.scenario import Scenario

# The other pages show nothing of the scenario.
MODEL_PAGES = tuple(page for page in LESSON_PAGES if page != "experiments")


def _of(weights, **fields):
    return Scenario(Diagram.of(dagviz.LinearSEM(weights, np.ones(len(weights)))), **fields)


SCENARIOS = {
    "one-node": _of(np.zeros((1, 1))),
    "no-edges": _of(np.zeros((5, 5))),
    "complete": _of(np.triu(np.full((7, 7), 0.5), 1)),
    "100-nodes": Scenario(Diagram.of(dagviz.random_sem(100, 1))),
    "n-5": Scenario(n=5),
    "n-below-p": Scenario(n=3),
    "tiny-weights": _of(np.eye(4, k=1) * 1e-6),
    "huge-weights": _of(np.eye(4, k=1) * 1e6),
    "logistic": Scenario(family="logistic", n=300),
    "categorical": Scenario(family="categorical", n=300),
    "neural": Scenario(family="neural", n=100),
    "tiny-and-huge": _of(np.array([[0, 1e6, 0], [0, 0, 1e-6], [0, 0, 0]])),
}
