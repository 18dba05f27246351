import xml.etree.ElementTree as ET

import numpy as np
import pytest

import dagviz
from dagviz.figures import panels
from dagviz.figures.drawing import Drawing
from dagviz.figures.svg import graph_svg
from dagviz.graphs.layout import layout
from dagviz.models.diagram import Diagram
from dagviz.scores.edge_count import edge_count_score
from dagviz.solvers.gradient.pruning import prune
from dagviz.ui.data.scatter_matrix import scatter_matrix
from dagviz.ui.solver.replay import GraphScores, Replay, still_of
from dagviz.words import count, number

AWKWARD_NAMES = ("R&D spend", "a-b", "größe", "=1+1", "<b>x</b>", "![x](y)")


def drawing_of(sem, **details):
    return Drawing(sem.weights, sem.names, Diagram.of(sem).positions, **details)


def test_names_stay_text():
    base = dagviz.random_sem(6, 1)
    sem = dagviz.LinearSEM(base.weights, base.noise_variances, AWKWARD_NAMES)
    for markup in (
        graph_svg(drawing_of(sem)),
        scatter_matrix(sem.sample(20), sem.names, {}),
        panels.matrix(sem.covariance(), sem.names),
        panels.text_table(sem.names, [sem.names]),
    ):
        tree = ET.fromstring(markup)
        assert set(AWKWARD_NAMES) <= set(tree.itertext())
        assert not [element for element in tree.iter() if element.tag.split("}")[-1] == "b"]


def test_sign_has_a_cue_besides_colour_and_width_grows_with_size():
    strokes = {
        (s.source, s.target): s
        for s in drawing_of(dagviz.LinearSEM([[0, 2, -0.1], [0] * 3, [0] * 3], [1] * 3)).strokes()
    }
    assert strokes[0, 2].dash and not strokes[0, 1].dash
    assert strokes[0, 1].width > strokes[0, 2].width


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.slow
def test_marked_edges_add_up_to_the_shd(seed):
    found, truth = (dagviz.random_sem(7, 1.5, seed=seed + offset) for offset in (0, 100))
    a, b = dagviz.cpdag(found.weights), dagviz.cpdag(truth.weights)
    strokes = Drawing(a, found.names, Diagram.of(found).positions, against=b).strokes()
    assert sum(bool(stroke.label) for stroke in strokes) == dagviz.shd(a, b)


@pytest.mark.parametrize("p", [1, 2, 3, 12, 13, 100])
def test_the_layout_gives_each_node_its_own_place(p):
    places = layout(dagviz.random_sem(p, 2).weights)
    assert len(np.unique(places.round(3), axis=0)) == p
    assert places.min() >= 0 and places.max() <= 1


def test_numbers_are_short():
    assert [number(v) for v in (-0.5, 1234.5, 1e-7, -0.0, 2e9)] == ["−0.5", "1234", "1e−7", "0", "2e9"]
    assert [count(1, "edge"), count(40320, "order"), count(10**400)] == [
        "1 edge",
        "40,320 orders",
        "1.00e400",
    ]


def test_each_replayed_frame_has_the_score_of_its_pruned_graph():
    data = dagviz.Covariance(np.cov(dagviz.random_sem(8, 2).sample(500).T), 500)
    frames = []
    dagviz.fit(data, "logll-dagma", progress=frames.append)
    replay = Replay(GraphScores(data), 0.3)
    replay.catch_up([still_of(frame, True) for frame in frames])
    expected = [edge_count_score(data, prune(frame.weights, 0.3)[0]) for frame in frames]
    assert [frame["edgeCountScore"] for frame in replay.frames] == pytest.approx(expected)
