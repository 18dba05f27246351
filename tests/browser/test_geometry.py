"""The graphs that the browser draws itself, and the size of type on a projector."""

import numpy as np
import pytest
from playwright.sync_api import expect

from dagviz.figures.drawing import Drawing
from dagviz.figures.svg import graph_svg
from dagviz.models.scenario import Scenario
from tests.browser.driver import Tab
from tests.browser.gestures import acknowledged, drag, item, node_point
from tests.geometry import HARD_MODELS, faults, random_diagram, read_svg

MODELS = HARD_MODELS | {"scattered": random_diagram(5, 12), "clumped": random_diagram(6, 30)}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True}


def picture_of(canvas):
    overflowing = canvas.evaluate(
        """canvas => [...canvas.querySelectorAll('.node text')]
            .filter((text) => text.getBBox().width > text.previousSibling.getBBox().width)
            .map((text) => text.textContent)"""
    )
    assert overflowing == []
    return read_svg(canvas.evaluate("canvas => new XMLSerializer().serializeToString(canvas)"))


def canvas_faults(tab, weights):
    picture = picture_of(tab.part("editor").locator(".surface"))
    assert len(picture.handles) == len(weights)
    return faults(picture, weights)


@pytest.mark.parametrize("model", MODELS)
def test_the_editor_and_the_player_draw_sound_pictures(tab, model):
    diagram = MODELS[model]
    tab.visit(Scenario(diagram, n=200), "build")
    assert canvas_faults(tab, diagram.sem.weights) == []

    player = tab.go("Solver").part("player")
    expect(player.locator("figcaption").last).to_be_visible()
    expect(player.locator(".status")).to_be_empty()
    player.get_by_role("button", name="Go to the end").click()
    picture = picture_of(player.locator("svg.graph").first)
    shown = np.zeros_like(diagram.sem.weights)
    shown[tuple(np.transpose(list(picture.heads)))] = 1
    assert faults(picture, shown) == []
    if len(shown) <= 16:
        assert len(set(player.locator("svg.matrix").first.locator("[data-row]").all_text_contents())) == len(
            shown
        )


def test_the_editor_stays_sound_on_a_phone_and_when_a_node_is_dropped_on_another(browser, address):
    tab, diagram = Tab(browser, address, **PHONE), HARD_MODELS["clump"]
    tab.visit(Scenario(diagram), "build")
    assert canvas_faults(tab, diagram.sem.weights) == []
    item(tab, "Node Tar").scroll_into_view_if_needed()
    drag(tab, node_point(tab, "Tar"), node_point(tab, "Cancer"))
    assert canvas_faults(acknowledged(tab), diagram.sem.weights) == []
    item(tab, "Tidy").click()
    acknowledged(tab)
    heights = [node_point(tab, name)[1] for name in ("Genotype", "Smoking", "Tar", "Cancer")]
    assert (np.diff(heights) > 20).all()
    tab.context.close()
    assert tab.problems == []


def test_the_browser_and_python_draw_an_edge_alike(tab):
    diagram = HARD_MODELS["farm"]
    tab.visit(Scenario(diagram), "build")
    measure = """canvas => [...canvas.querySelectorAll('.head')].map((head) => [
        head.dataset.edge,
        head.getTotalLength(),
        +canvas.querySelector(`.edge[data-edge="${head.dataset.edge}"] path`).getAttribute('stroke-width'),
    ]).sort().flatMap((edge) => edge.slice(1))"""
    live = tab.part("editor").locator(".surface").evaluate(measure)
    tab.page.set_content(graph_svg(Drawing(diagram.sem.weights, diagram.names, diagram.positions)))
    assert live == pytest.approx(tab.page.locator("svg").evaluate(measure), abs=0.5)


def test_a_double_click_deletes_one_thing(tab):
    tab.visit(Scenario(HARD_MODELS["farm"]), "build").press("Table")
    for title, left in (("Edges", 18), ("Nodes", 12)):
        rows = tab.part("editor").get_by_role("table", name=title).locator("tbody tr")
        rows.first.get_by_title("Delete").dblclick(delay=60)
        acknowledged(tab)
        assert rows.count() == left
