"""Makes the README's picture from the running app: `python -m scripts.screenshot`, with Chromium on PATH."""

import shutil

from playwright.sync_api import sync_playwright

from dagviz.models.scenario import Scenario
from tests.browser.driver import CHROMIUM_FLAGS, Tab, serve
from tests.shared import ROOT


def main() -> None:
    with serve() as (address, _), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS)
        tab = Tab(browser, address).visit(Scenario()).sees("fit equally well").settle()
        tab.page.screenshot(path=ROOT / "docs" / "screenshot.png")


if __name__ == "__main__":
    main()
