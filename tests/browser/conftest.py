import pytest
from playwright.sync_api import sync_playwright

from tests.browser.classroom import Author
from tests.browser.driver import CHROMIUM_FLAGS, Tab, find_chromium, serve
from tests.shared import lacking


@pytest.fixture(scope="session")
def browser():
    if not (chromium := find_chromium()):
        lacking("browser tests need Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)


@pytest.fixture(scope="session")
def address(browser):
    with serve() as (url, _):
        yield url


def watched(opened):
    """Every test also checks that no error reached the console and no request left the machine."""
    yield opened
    opened.context.close()
    assert opened.problems == []


@pytest.fixture
def tab(browser, address):
    yield from watched(Tab(browser, address))


@pytest.fixture
def author(browser, address):
    yield from watched(Author(browser, address))
