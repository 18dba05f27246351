"""Makes the manual's pictures by following its walkthroughs: `python -m scripts.pictures`, with Chromium."""

import os
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, sync_playwright

from tests.browser.classroom import Lecturer, Student, lecture
from tests.browser.driver import CHROMIUM_FLAGS, Tab, find_chromium, serve
from tests.shared import ROOT

PICTURES = ROOT / "docs" / "pictures"


def save(tab: Tab, name: str) -> None:
    tab.page.mouse.move(0, 0)
    tab.page.screenshot(path=PICTURES / f"{name}.png")


def student(browser: Browser, address: str) -> None:
    tab = Tab(browser, address).open().sees("fit equally well")
    save(tab, "start")
    save(tab.go("Build"), "build")
    save(tab.go("Equivalence class"), "equivalence")
    save(tab.go("Penalty"), "penalty")
    tab.press("Small enough")
    tab.go("Solver").page.get_by_role("button", name="Pause").wait_for(state="hidden")
    save(tab, "solver")


def lecturer(browser: Browser, folder: Path) -> None:
    # A name that the documentation of networks reserves, in place of this machine's address.
    with lecture(folder, "--url", "https://dagviz.example.org") as (address, secret, _):
        board = Lecturer(browser, address).lead(secret).press("Present")
        save(board, "class-join")
        phones = [Student(browser, address).join() for _ in range(3)]
        board.press("Ask")
        for place, phone in enumerate(phones):
            phone.sheet.get_by_role("button").nth(2 - place // 2).tap()
            phone.reads("Your answer is counted")
        phones[0].sheet.get_by_text("Your answer is counted").scroll_into_view_if_needed()
        save(phones[0], "class-phone")
        save(board.press("Close the vote").press("Show the tally").press("Reveal"), "class-reveal")


def researcher(browser: Browser, address: str) -> None:
    tab = Tab(browser, address).open("scale").press("Check").sees("depends on the units")
    save(tab.settle(), "learner")
    save(tab.go("Data").press("Upload").press("Try real data: diabetes"), "upload")
    tab.go("Solver").sees("Does the graph fit?").settle()
    tab.page.get_by_text("Does the graph fit?").evaluate("title => title.scrollIntoView({block: 'center'})")
    tab.page.get_by_test_id("stMain").evaluate("main => main.scrollBy(0, 270)")
    save(tab.settle(), "check")


def main() -> None:
    PICTURES.mkdir(exist_ok=True)
    with TemporaryDirectory() as name, sync_playwright() as playwright:
        folder, text = Path(name), (ROOT / "docs" / "researcher.md").read_text("utf-8")
        (folder / "mine.py").write_text(re.findall(r"(?s)```python\n(.*?)```", text)[-1], "utf-8")
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS)
        command = [sys.executable, "-m", "dagviz", "--learner", "mine:learn", "--votes", "unused.sqlite"]
        with serve(command, "--port", cwd=folder, env=os.environ | {"PYTHONPATH": str(ROOT)}) as (address, _):
            student(browser, address)
            researcher(browser, address)
        lecturer(browser, folder)


if __name__ == "__main__":
    main()
