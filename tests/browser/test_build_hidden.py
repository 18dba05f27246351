from playwright.sync_api import expect

from dagviz.models.diagram import preset_diagram
from dagviz.models.scenario import Scenario
from tests.browser.gestures import acknowledged, item, node_point
from tests.shared import ROOT


def tick(tab, name):
    return tab.part("editor").get_by_label(f"{name} is hidden").filter(visible=True)


def test_hiding_by_click_key_table_and_text(tab):
    tab.visit(Scenario(preset_diagram("fork")), "build")
    dashed, beside = (
        tab.part("editor").locator("ellipse[stroke-dasharray]"),
        tab.part("cpdag").locator("svg.graph"),
    )
    tab.page.mouse.click(*node_point(tab, "X1"))
    tick(tab, "X1").click()
    acknowledged(tab).sees("The data have no column for X1")
    expect(dashed).to_have_count(1)
    expect(beside).to_have_attribute("aria-label", "X2 o–o X3")
    for key in ("editor", "cpdag"):
        expect(tab.part(key)).to_be_in_viewport(ratio=1)

    item(tab, "Node X2").press("h")
    acknowledged(tab)
    item(tab, "Node X3").press("h")
    acknowledged(tab).sees("it is the last observed variable")
    expect(tick(tab, "X3")).not_to_be_checked()
    item(tab, "Undo").click()
    acknowledged(tab)
    expect(dashed).to_have_count(1)

    tab.reload()
    tab.press("Table")
    tick(tab, "X1").uncheck()
    acknowledged(tab)
    expect(beside).to_have_attribute("aria-label", "X1 — X2, X1 — X3")

    tab.press("Text")
    text = tab.page.get_by_label("DAGitty text")
    text.fill("dag { a -> b  a <-> b }")
    text.blur()
    tab.sees("U1 for a ↔ b")
    expect(dashed).to_have_count(1)
    text.fill("pag { a @-> b }")
    text.blur()
    tab.sees("This graph is a PAG")
    expect(item(tab, "Node U1, hidden")).to_be_visible()


def test_an_old_link_says_what_changed_and_can_be_kept_as_it_was(tab):
    tab.open(f"build?s={(ROOT / 'tests/samples/link-v1-latent.txt').read_text().strip()}")
    tab.sees("saved by an earlier dagviz")
    expect(item(tab, "Node genes, hidden")).to_be_visible()
    tab.press("Keep all variables observed")
    expect(item(tab, "Node genes")).to_be_visible()
    expect(tab.page.get_by_text("saved by an earlier dagviz")).to_have_count(0)
    assert tab.scenario().setting("paths.given") == (0, 2)
