from contextlib import suppress

import pytest
from playwright.sync_api import Error, sync_playwright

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


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """A failure comes with what each open page showed, since a log is all that CI keeps."""
    report = yield
    if report.failed and call.when == "call" and (browser := item.funcargs.get("browser")):
        for page in (page for context in browser.contexts for page in context.pages):
            with suppress(Error):
                shown = page.locator("body").aria_snapshot(timeout=5000)
                report.sections.append((f"Shown at {page.url[:60]}", shown[-4000:]))
    return report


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
