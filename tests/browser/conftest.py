import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import CHROMIUM_FLAGS, Tab, serve


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        give_up = pytest.fail if os.environ.get("DAGVIZ_REQUIRE_BROWSER") else pytest.skip
        give_up("browser tests need Chromium on PATH")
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
