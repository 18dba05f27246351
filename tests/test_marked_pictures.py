"""Pictures of graphs with two-headed edges, circles and hidden nodes."""

from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest

import dagviz
from dagviz.figures.drawing import Drawing, drawing_of
from dagviz.figures.exports import EXPORTS
from dagviz.figures.geometry.targets import TARGET_RADIUS, touch_areas
from dagviz.figures.plan import page_plan
from dagviz.figures.svg import graph_svg
from dagviz.graphs.graph import graph_of, with_two_headed
from dagviz.graphs.hidden import pag, projected
from dagviz.graphs.marks import CIRCLE, HEAD, TAIL
from dagviz.io.graphs.graph import drawn_graph
from tests.geometry import HARD_MODELS

ROW = ((0.0, 0.0), (0.5, 0.0), (1.0, 0.0))
CHAIN = graph_of(np.eye(3, k=1, dtype=bool), ("a<b", "m", "y"))
BOW = with_two_headed(CHAIN, np.eye(3, k=1, dtype=bool))


def of_class(markup, name):
    return [each for each in ElementTree.fromstring(markup).iter() if name in each.get("class", "").split()]


def hard_graphs():
    for name, diagram in HARD_MODELS.items():
        graph = drawn_graph(diagram)
        busiest = int(graph.arrows.sum(axis=1).argmax())
        yield pytest.param(pag(graph, [graph.names[busiest]]), id=f"{name}-pag")
        yield pytest.param(projected(graph, [busiest]), id=f"{name}-projected")


@pytest.mark.parametrize("graph", list(hard_graphs()))
@pytest.mark.parametrize("room", [None, (460, 320)])
def test_every_mark_is_drawn_at_its_own_end_and_is_a_button(graph, room):
    drawing = drawing_of(graph, graph.positions, room=room)
    markup = graph_svg(drawing, pick_ends=True)
    assert len(of_class(markup, "open-end")) == (graph.marks == CIRCLE).sum()
    assert len(of_class(markup, "head")) == (graph.marks == HEAD).sum() + 2 * len(graph.bows)
    words = {CIRCLE: "Circle", HEAD: "Arrowhead", TAIL: "Tail"}
    assert sorted((end.get("data-pick"), end.get("aria-label")) for end in of_class(markup, "end")) == sorted(
        (
            f"{far},{at}",
            f"{words[graph.marks[far, at]]} at {graph.names[at]}, on its edge with {graph.names[far]}",
        )
        for far, at in np.argwhere(graph.marks)
    )
    plan = page_plan(drawing)
    for end in plan.ends:
        node = plan.nodes[end.node]
        assert 1 < node.norm(end.route.mark_centre - node.centre) < 1.6


def test_a_bow_keeps_its_two_edges_apart_and_each_has_its_own_key():
    drawing = drawing_of(BOW, ROW, glow=frozenset({(1, 0)}), labels={(0, 1): "1", (2, 1): "2"})
    drawn = {(stroke.source, stroke.sign): (stroke, route) for stroke, route in page_plan(drawing).edges}
    for source in (0, 1):
        arrow, bow = drawn[source, "→"][1], drawn[source, "↔"][1]
        assert not arrow.curves
        assert np.abs(arrow.trace[:, None] - bow.trace[2:-2]).min() > 10
    assert [key for key, (stroke, _) in drawn.items() if stroke.glow] == [(0, "↔")]
    assert {key: s.label for key, (s, _) in drawn.items() if s.label} == {(0, "→"): "1", (1, "↔"): "2"}


def test_the_chosen_end_stands_out():
    markup = graph_svg(drawing_of(pag(CHAIN), ROW, chosen_end=(2, 1)), pick_ends=True)
    pressed = [end for end in of_class(markup, "end") if end.get("aria-pressed") == "true"]
    assert [end.get("data-pick") for end in pressed] == ["2,1"]
    assert [ring.get("cx") for ring in of_class(markup, "chosen-end")] == [pressed[0][0].get("cx")]


def test_touch_areas_are_large_and_each_is_nearest_to_its_own_mark():
    centres = [0j, 15 + 0j, 8 + 14j, 200j]
    areas = touch_areas(centres)
    assert np.abs(np.array(areas[3]) - centres[3]) == pytest.approx(TARGET_RADIUS)
    for own, other in combinations(range(4), 2):
        assert all(abs(c - centres[own]) <= abs(c - centres[other]) + 1e-9 for c in areas[own])


def test_files_show_circles_heads_and_hidden_nodes():
    circled, bowed = drawing_of(pag(CHAIN), ROW), drawing_of(replace(BOW, roles=((1, "latent"),)), ROW)
    assert EXPORTS["tex"](circled).count("circle[radius") == 4
    assert EXPORTS["html"](circled).count('"type": "image"') == 4
    assert EXPORTS["tex"](bowed).count("]}-{Triangle") == 2
    assert EXPORTS["tex"](bowed).count("dash pattern") == 1
    assert EXPORTS["html"](bowed).count('"borderDashes": [6, 4]') == 1
    image = ElementTree.fromstring(EXPORTS["svg"](bowed))
    assert image.get("aria-label") == "a<b → m, a<b ↔ m, m → y, m ↔ y. Hidden: m"
    assert [
        node[0].text
        for node in image.iter()
        if node.get("class") == "node" and node[1].get("stroke-dasharray")
    ] == ["m (hidden)"]


def test_a_plain_graph_is_drawn_as_its_matrix_is():
    sem = dagviz.preset("chain")
    plain = Drawing(sem.weights, sem.names, ROW)
    for write in EXPORTS.values():
        assert write(drawing_of(graph_of(sem.weights, sem.names), ROW)) == write(plain)


def test_a_notebook_shows_marks_and_hidden_nodes():
    assert pag(CHAIN)._repr_html_().count('class="open-end') == 4
    assert "Hidden: m" in replace(CHAIN, roles=((1, "latent"),))._repr_html_()
