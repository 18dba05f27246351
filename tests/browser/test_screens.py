"""A projector and a tablet."""

from pathlib import Path

from playwright.sync_api import expect

from dagviz.lessons.route import PAGES
from dagviz.models.scenario import Scenario
from tests.browser.driver import Tab
from tests.geometry import HARD_MODELS

SMALL_TYPE = Path(__file__).with_name("small_type.js").read_text()


def presented_views(tab, diagram):
    """Opens every view of every page in turn."""
    tab.visit(Scenario(diagram).with_setting("presenter", True))
    for page, title in PAGES.items():
        tab.go(title)
        views = tab.part(f"{page}-view").locator("button")
        for view in range(views.count() or 1):
            if view:
                views.nth(view).click()
                tab.settle()
            yield page, view


def test_each_main_figure_fits_a_projector_in_legible_type(tab):
    problems = []
    for page, view in presented_views(tab, Scenario().diagram):
        problems += [(page, view, small) for small in tab.page.evaluate(SMALL_TYPE).items()]
        if tab.part("main-figure").count():
            box = tab.part("main-figure").first.bounding_box()
            problems += [(page, view, box)] * (box["y"] + box["height"] > 720)
        else:
            assert view > 0 or page == "glossary", f"{page} has no main figure"
    assert problems == []


def test_type_stays_legible_with_many_nodes_and_long_names(tab):
    problems = []
    for page, view in presented_views(tab, HARD_MODELS["farm"]):
        problems += [(page, view, small) for small in tab.page.evaluate(SMALL_TYPE).items()]
        if tab.page.get_by_test_id("stMain").evaluate("main => main.scrollWidth > main.clientWidth"):
            problems.append((page, view, "too wide"))
    assert problems == []


def test_a_tablet_in_the_dark_by_touch(browser, address):
    tab = Tab(browser, address, viewport={"width": 820, "height": 1180}, has_touch=True, color_scheme="dark")
    for page in ("build", "penalty", "solver", "equivalence"):
        tab.open(page)
        for part in (tab.page.get_by_test_id("stMain"), tab.part("idea").locator(".katex-display")):
            assert part.evaluate("part => part.scrollWidth <= part.clientWidth"), page
    tab.part("gallery").locator(".card").first.tap()
    expect(tab.page.get_by_text("Drag to reorder")).to_be_visible()
    tab.open("build").page.get_by_role("button", name="Add node").tap()
    expect(tab.part("cpdag").locator(".node")).to_have_count(5)
    assert tab.problems == []
    tab.context.close()
