"""Every page at the edges of its input. The `tab` fixture fails on a console error or an outside request."""

import pytest
from playwright.sync_api import expect

from dagviz.lessons.route import PAGES, SECTIONS
from tests.awkward import MODEL_PAGES, SCENARIOS
from tests.browser import layout
from tests.shared import shared_file

# Only these may be refused. A covariance that is singular to within rounding cannot be shown.
REFUSALS = {"huge-weights": "singular", "n-below-p": "too few"}
CAUSAL_PAGES = SECTIONS["Cause and effect"]


def tour(tab, pages, p, refusal="no refusal"):
    for page in pages:
        expect(tab.go(PAGES[page]).page.locator("h1")).to_be_visible()
        refusals = tab.page.get_by_test_id("stAlertContentError").all_inner_texts()
        assert all(refusal in text for text in refusals), f"{page}: {refusals}"
        if page in ("start", "minimality") and not refusals:
            expect(tab.part("main-figure").locator("svg.graph").first.locator(".node")).to_have_count(p)
        if page in CAUSAL_PAGES:
            assert layout.small_type(tab.page) == [] or p > 30, page
            with layout.on_a_phone(tab):
                assert tab.page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 390, page


@pytest.mark.parametrize("name", SCENARIOS)
def test_every_page_takes_it(tab, name):
    pages = CAUSAL_PAGES if name in ("n-below-p", "tiny-and-huge") else MODEL_PAGES
    tab.visit(SCENARIOS[name].with_setting("presenter", True))
    tour(tab, pages, len(SCENARIOS[name].diagram.names), REFUSALS.get(name, "no refusal"))


def test_every_page_takes_uploaded_data(tab):
    tab.visit(SCENARIOS["n-5"].with_setting("presenter", True), "data").press("Upload")
    tour(tab.upload(shared_file("data/tetrad/cites.cov.txt")).sees("164 rows of 7 variables"), MODEL_PAGES, 7)
