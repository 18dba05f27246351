"""What the public objects show at a prompt."""

import numpy as np
import pytest

from dagviz import Covariance, Knowledge, LinearSEM, LogisticSEM, NeuralSEM, Table
from dagviz.graphs.graph import graph_of
from dagviz.solvers.bootstrap import EdgeFrequencies

NAMES = ("rain", "mud")
ARROW = np.array([[0, 0.5], [0, 0]])
SHOWN = {
    "<LinearSEM on 2 variables: rain → mud>": LinearSEM(ARROW, [1, 1], NAMES),
    "<LinearSEM on 1 variable: no edges>": LinearSEM([[0]], [1]),
    "<LogisticSEM on 2 variables: mud → rain>": LogisticSEM(ARROW.T, NAMES),
    "<NeuralSEM on 2 variables: rain → mud>": NeuralSEM(ARROW, [1, 1], NAMES),
    "<Graph on 2 variables: rain — mud>": graph_of(ARROW + ARROW.T != 0, NAMES),
    "<Covariance of a population on 2 variables: 'rain', 'mud'>": Covariance(np.eye(2), None, NAMES),
    "<Covariance of 1,000 rows on 2 variables: 'rain', 'mud'>": Covariance(np.eye(2), 1000, NAMES),
    "<Table of 5 rows on 2 variables: 'rain', 'mud'>": Table(np.ones((5, 2)), NAMES),
    "<Table of the covariance of 9 rows on 2 variables: 'rain', 'mud'>": Table(np.eye(2), NAMES, (), 9),
    "<EdgeFrequencies of 20 resamples on 2 variables>": EdgeFrequencies(NAMES, *[ARROW] * 3, 20, 0),
    "<EdgeFrequencies of 1 resample on 2 variables, 3 more failed>": EdgeFrequencies(
        NAMES, *[ARROW] * 3, 1, 3
    ),
}


@pytest.mark.parametrize("text", SHOWN)
def test_a_small_object_is_shown_whole(text):
    assert repr(SHOWN[text]) == text


def test_a_large_object_is_cut_and_says_by_how_much():
    dag, noise, names = np.triu(np.ones((50, 50)), 1), np.ones(50), tuple(f"X{i + 1}" for i in range(50))
    for model in (LinearSEM(dag, noise), LogisticSEM(dag), NeuralSEM(dag, noise), graph_of(dag, names)):
        assert repr(model).endswith("X1 → X9 and 1,217 more>") and len(repr(model)) < 150
    for data in (Covariance(np.eye(50)), Table(dag, names)):
        assert repr(data).endswith("'X8' and 42 more>") and len(repr(data)) < 150


def test_knowledge_is_shown_as_the_python_that_makes_it():
    knowledge = Knowledge([("a", "it's")], [("c", "a")], [["a", "c"], ["it's"]], [0])
    assert eval(repr(knowledge)) == knowledge
