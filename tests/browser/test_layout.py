"""Every view of every page, on a desktop, in Present and on a phone."""

from typing import NamedTuple

import pytest
from playwright.sync_api import expect

from dagviz.lessons.route import PAGES
from dagviz.models.diagram import preset_diagram
from dagviz.models.scenario import Scenario
from tests.awkward import MODEL_PAGES
from tests.browser import layout
from tests.browser.conftest import watched
from tests.browser.driver import Tab
from tests.geometry import HARD_MODELS
from tests.shared import shared_file


class Case(NamedTuple):
    scenario: Scenario
    audited: str = ""
    """The screen that axe-core reads. It is slow, so the cases share out the screens and the themes."""
    theme: str = "light"
    pages: tuple[str, ...] = MODEL_PAGES
    upload: str = ""


CASES = {
    "diamond": Case(Scenario(), "desktop", pages=tuple(PAGES)),
    "three-in-a-row": Case(Scenario(HARD_MODELS["three-in-a-row"]), "phone", "dark", tuple(PAGES)),
    "farm": Case(Scenario(HARD_MODELS["farm"])),
    "hidden": Case(Scenario(preset_diagram("instrument"))),
    "row": Case(Scenario(HARD_MODELS["row"]), pages=("data", "sure")),
    "upload": Case(Scenario(), "present", pages=("data", "solver"), upload="data/tetrad/cites.cov.txt"),
}


def views(tab, pages):
    """Opens each view that a page's own switch offers."""
    for page in pages:
        switch = (
            tab.go(PAGES[page]).page.get_by_role("radiogroup", name="View", exact=True).get_by_role("radio")
        )
        yield page, 0
        for place in range(1, switch.count()):
            switch.nth(place).click()
            tab.settle()
            expect(switch.nth(place)).to_be_checked()
            yield page, place


def screens(tab):
    """Shows the open view on each screen. Present stays as it ends, which saves a run for each view."""
    present = tab.page.get_by_role("switch", name="Present")
    for turn in range(2):
        if turn:
            tab.press("Present")
        if present.is_checked():
            yield "present"
        else:
            yield "desktop"
            with layout.on_a_phone(tab):
                yield "phone"


def come_to_rest(tab):
    """Lets work end, and puts a film at its last frame. Otherwise no two runs would see the same."""
    expect(tab.page.locator("[class*=st-key-controls-] button").filter(has_text="Stop")).to_have_count(0)
    if (end := tab.part("player").locator('[aria-label="Go to the end"]')).count():
        end.dispatch_event("click")
    tab.settle()


@pytest.fixture
def tab(browser, address):
    """With no mouse, the buttons that would wait for it are always there, and may cover something."""
    yield from watched(Tab(browser, address, has_touch=True))


@pytest.mark.parametrize("name", CASES)
def test_every_view_on_every_screen(tab, name):
    case, found, opened = CASES[name], [], []
    tab.page.emulate_media(color_scheme=case.theme)
    tab.visit(case.scenario)
    if case.upload:
        tab.go("Data").press("Upload").upload(shared_file(case.upload)).sees("164 rows of 7 variables")
        tab.page.get_by_role("radiogroup", name="View", exact=True).get_by_role("radio").first.click()
        tab.settle()
    for page, place in views(tab, case.pages):
        opened.append(page)
        assert tab.page.get_by_test_id("stAlertContentError").all_inner_texts() == [], (page, place)
        if name == "diamond" and place == 0 and page != "glossary":
            assert tab.part("main-figure").count(), f"{page} has no main figure"
        for screen in screens(tab):
            come_to_rest(tab)
            faults = layout.faults(tab.page)
            if screen == "present":
                faults += layout.small_type(tab.page) + layout.figure_off_screen(tab.page)
            if screen == case.audited:
                faults += layout.barriers(tab.page)
            found += [f"{page}, view {place + 1}, {screen}: {fault}" for fault in faults]
    assert opened.count("data") > 1, "the switch between views was not found"
    assert not found, "\n".join(found)


def test_a_tall_graph_and_the_longest_exercise_need_no_scrolling(tab):
    canvas = tab.visit(Scenario(HARD_MODELS["tall"]), "build").part("editor").locator(".surface")
    expect(canvas).to_be_in_viewport(ratio=1)
    tab.press("Present")
    expect(canvas).to_be_in_viewport(ratio=1)
    tab.go("Lessons").press("Day 3").part("item-find-graph").get_by_role("button").click()
    tab.sees("Mark my answer").settle()
    assert layout.figure_off_screen(tab.page) + layout.small_type(tab.page) == []


def test_a_tablet_in_the_dark_by_touch(browser, address):
    tab = Tab(browser, address, viewport={"width": 820, "height": 1180}, has_touch=True, color_scheme="dark")
    for page in ("build", "penalty", "solver", "equivalence"):
        assert layout.faults(tab.open(page).page) == [], page
    tab.part("gallery").locator(".card").first.tap()
    expect(tab.page.get_by_text("Drag to reorder")).to_be_visible()
    tab.open("build").page.get_by_role("button", name="Add node").tap()
    expect(tab.part("cpdag").locator(".node")).to_have_count(5)
    assert tab.problems == []
    tab.context.close()
