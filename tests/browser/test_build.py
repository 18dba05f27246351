import pytest
from playwright.sync_api import expect

from dagviz import read_graph
from dagviz.io.graphs.graph import diagram_of
from dagviz.models.scenario import Scenario
from tests.browser.driver import Tab
from tests.browser.gestures import (
    acknowledged,
    canvas_point,
    connect,
    drag,
    draw_fork,
    handle_point,
    item,
    node_point,
)
from tests.shared import ROOT


def matrix(tab, title):
    rows = tab.part("matrices").locator("figure", has_text=title).locator("tr:has(th[scope=row])")
    return [row.locator("td").all_inner_texts() for row in rows.all()]


def cpdag(tab):
    return tab.part("cpdag").locator("svg").get_attribute("aria-label")


def type_into(tab, label, text):
    field = tab.part("editor").get_by_label(label, exact=True).filter(visible=True)
    field.fill(text)
    field.press("Enter")
    return field


def test_drawing_with_the_mouse(tab):
    draw_fork(tab.open("build"))
    assert matrix(tab, "Covariance") == [["1", "1", "1"], ["1", "2", "1"], ["1", "1", "2"]]
    assert cpdag(tab) == "X1 — X2, X1 — X3"
    for key in ("editor", "cpdag"):
        expect(tab.part(key)).to_be_in_viewport(ratio=1)

    before = node_point(tab, "X3")
    connect(tab, "X2", "X3")
    tab.page.mouse.click(*[(a + b) / 2 for a, b in zip(node_point(tab, "X1"), before, strict=True)])
    item(tab, "Delete X1 → X3").click()
    connect(tab, "X3", "X1")
    acknowledged(tab).sees("cycle X1 → X2 → X3 → X1")
    expect(item(tab, "Edge X3 → X1")).to_have_count(0)
    assert node_point(tab, "X3") == before

    item(tab, "Edge X2 → X3").focus()
    type_into(tab, "Weight of X2 → X3", "-1/2")
    item(tab, "Reverse X2 → X3").click()
    goal = canvas_point(tab, 0.2, 0.4)
    drag(tab, node_point(tab, "X2"), goal)
    type_into(tab, "Name of X2", "<b>y")
    acknowledged(tab)
    assert cpdag(tab) == "X1 → <b>y, X3 → <b>y"
    assert matrix(tab, "Weights")[2] == ["0", "−0.5", "0"]
    assert node_point(tab, "<b>y") == pytest.approx(goal, abs=2)

    for keys in ["Control+z"] * 4 + ["Control+Shift+z"]:
        tab.page.keyboard.press(keys)
    acknowledged(tab)
    assert matrix(tab, "Weights") == [["0", "1", "0"], ["0", "0", "−0.5"], ["0", "0", "0"]]


def test_keyboard_tables_and_random_graphs(tab):
    tab.open("build").press("Clear")
    for _ in range(6):
        item(tab, "Add node").click()
    acknowledged(tab)
    item(tab, "Node X1").focus()
    for key in ("e", "Tab", "Enter", "r"):
        tab.page.keyboard.press(key)
    item(tab, "Node X7").focus()
    tab.page.keyboard.press("Delete")
    acknowledged(tab).press("Table")
    assert len(matrix(tab, "Weights")) == 6

    type_into(tab, "Noise variance of X1", "4")
    weight = type_into(tab, "Weight of X2 → X1", "heavy")
    acknowledged(tab).sees("not 'heavy'")
    expect(weight).to_have_value("1")
    expect(weight).to_be_focused()
    type_into(tab, "New edge's start", "X3")
    type_into(tab, "New edge's end", "X1")
    acknowledged(tab)
    assert cpdag(tab) == "X2 → X1, X3 → X1"
    assert matrix(tab, "Covariance")[0][0] == "6"

    tab.press("Random graph").enter("Nodes p", 8)
    tab.page.get_by_role("button", name="Generate").click()
    expect(tab.part("editor").get_by_role("table", name="Edges").locator("tbody tr")).to_have_count(8)


def test_rapid_edits_are_each_applied_once(tab):
    box = item(tab.open("build"), "Add node").bounding_box()
    # Uneven pauses, so that edits arrive before, during and just after runs.
    for step in range(25):
        tab.page.mouse.click(box["x"] + 9, box["y"] + 9, delay=step % 5 * 15)
    for step in range(22):
        tab.page.keyboard.press("Control+z", delay=step % 5 * 15)
    assert len(matrix(acknowledged(tab), "Weights")) == 4 + 25 - 22


def test_two_taps_draw_an_edge(browser, address):
    tab = Tab(browser, address, has_touch=True).open("build").press("Clear").press("Add node")
    tab.page.touchscreen.tap(*handle_point(tab, "X2"))
    tab.page.touchscreen.tap(*node_point(tab, "X1"))
    acknowledged(tab)
    assert matrix(tab, "Weights") == [["0", "0"], ["1", "0"]]
    tab.context.close()
    assert tab.problems == []


def test_a_tall_model_leaves_the_fields_and_a_refusal_in_view(tab):
    tab.visit(Scenario(diagram_of(read_graph(ROOT / "tests/samples/models/tall.dagitty"))), "build")
    connect(tab, "root depth", "soil type")
    acknowledged(tab).page.mouse.click(*node_point(tab, "soil type"))
    expect(tab.part("editor").get_by_role("status")).to_contain_text("Not changed")
    for part in (".inspector", ".status"):
        expect(tab.part("editor").locator(part)).to_be_in_viewport(ratio=0.95, timeout=2000)
