"""Every page at the edges of its input. The `tab` fixture fails on a console error or an outside request."""

import pytest
from playwright.sync_api import expect

from dagviz.lessons.route import PAGES
from tests.awkward import SCENARIOS
from tests.browser.test_screens import SMALL_TYPE
from tests.shared import shared_file

# Only these may be refused: a covariance that is singular to within rounding cannot be shown.
SINGULAR = {"huge-weights"}
IN_BROWSER = [name for name in SCENARIOS if name not in ("n-below-p", "tiny-and-huge")]


def tour(tab, p, may_refuse=False):
    for title in PAGES.values():
        tab.go(title)
        expect(tab.page.locator("h1")).to_be_visible()
        refusals = tab.page.get_by_test_id("stAlertContentError").all_inner_texts()
        assert all(may_refuse and "singular" in text for text in refusals), f"{title}: {refusals}"
        if title in ("Start", "Minimality") and not refusals:
            expect(tab.part("main-figure").locator("svg.graph").first.locator(".node")).to_have_count(p)


@pytest.mark.parametrize("name", IN_BROWSER)
def test_every_page_takes_it(tab, name):
    # A preset that waits for Run: the Experiments page does not depend on the scenario.
    tour(
        tab.visit(SCENARIOS[name].with_setting("experiments.preset", "raw")),
        len(SCENARIOS[name].diagram.names),
        name in SINGULAR,
    )


def test_every_page_takes_uploaded_data(tab):
    tab.visit(SCENARIOS["n-5"].with_setting("experiments.preset", "raw"), "data").press("Upload")
    tour(tab.upload(shared_file("data/tetrad/cites.cov.txt")).sees("164 rows of 7 variables"), 7)


@pytest.mark.parametrize("name", SCENARIOS)
def test_the_four_questions_take_it_in_present_and_on_a_phone(tab, name):
    refusal = {"huge-weights": "singular", "n-below-p": "too few"}.get(name, "no refusal")
    for page in ("paths", "effects", "interventions", "assumptions"):
        tab.page.set_viewport_size({"width": 1280, "height": 720})
        tab.visit(SCENARIOS[name].with_setting("presenter", True), page)
        assert tab.page.evaluate(SMALL_TYPE) == {} or len(SCENARIOS[name].diagram.names) > 30, page
        tab.press("Present").page.set_viewport_size({"width": 390, "height": 844})
        refusals = tab.settle().page.get_by_test_id("stAlertContentError").all_inner_texts()
        assert all(refusal in text for text in refusals), f"{page}: {refusals}"
        assert tab.page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 390, page
