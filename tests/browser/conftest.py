import pytest
from playwright.sync_api import sync_playwright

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


@pytest.fixture
def tab(browser, address):
    """Every test also checks that no error reached the console and no request left the machine."""
    opened = Tab(browser, address)
    yield opened
    opened.context.close()
    assert opened.problems == []
