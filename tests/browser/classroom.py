"""A lecturer's server, and the people in the class."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager, suppress

import psutil
from playwright.sync_api import expect

from dagviz.launcher import SECRET
from dagviz.ui.courses import LEADER_COOKIE
from tests.browser.driver import Tab, serve
from tests.shared import ROOT

COURSE = ROOT / "tests/samples/course-v1.toml"
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True}


@contextmanager
def lecture(folder, *flags, port=0, command=(sys.executable, "-m", "dagviz"), **popen):
    """Yields the address, the secret that the server printed, and its process."""
    environment = {name: value for name, value in popen.pop("env", os.environ).items() if name != SECRET}
    arguments = [*command, "--votes", folder / "votes.sqlite", *flags]
    options = {"env": environment, "stdout": subprocess.PIPE, "text": True, **popen}
    with serve(arguments, "--port", port, **options) as (address, process):
        # The kernels are compiled already, and the process that would see to that only takes a core.
        for child in psutil.Process(process.pid).children():
            with suppress(psutil.NoSuchProcess):
                child.kill()
        yield address, next(line for line in process.stdout if "secret: " in line).split()[-1], process


def beside_cuts(problems):
    """Without what a browser logs while it has no server."""
    cut = "net::ERR_|disconnected|connected to the internet|No response received|WebSocket onerror"
    return [text for text in problems if not re.search(cut, text)]


class Lecturer(Tab):
    def lead(self, secret):
        self.open("classroom").page.get_by_label("The secret that dagviz printed").fill(secret)
        self.press("Lead the class").page.wait_for_function(f"document.cookie.includes('{LEADER_COOKIE}')")
        return self

    def ask(self, title):
        return self.choose("Next question", title).press("Ask")

    def counts(self, votes):
        expect(self.part("count").get_by_role("heading")).to_have_text(votes)
        return self

    def menu(self, name, label):
        self.page.get_by_test_id("stPopoverButton").filter(
            has=self.page.get_by_text(name, exact=True)
        ).click()
        self.page.get_by_test_id("stPopoverBody").get_by_role("button", name=label).click()
        return self.settle()

    def open_course(self, path):
        self.page.get_by_test_id("stPopoverButton").get_by_text("Open", exact=True).click()
        return self.upload(path, "course-file")

    def download(self, name, label):
        with self.page.expect_download() as download:
            self.menu(name, label)
        self.page.keyboard.press("Escape")
        return download.value.path()


class Student(Tab):
    """With a phone. The sheet is the same on the page to join and on the Lessons page."""

    def __init__(self, browser, address, **options):
        super().__init__(browser, address, **PHONE, **options)
        self.sheet = self.page.locator(".sheet")

    def join(self):
        self.page.goto(f"{self.address}/join")
        return self

    def reads(self, text):
        expect(self.sheet).to_contain_text(text)
        return self

    def tap(self, label):
        self.sheet.get_by_role("button", name=label, exact=True).tap()
        return self

    def vote(self, label):
        return self.tap(label).reads("✓ Your answer is counted")

    def draw(self, arrows):
        for arrow in arrows.split(", "):
            for name in arrow.split(" → "):
                self.tap(name)
        return self

    def test(self, first, second, *given):
        self.sheet.get_by_label("First variable").select_option(label=first)
        self.sheet.get_by_label("Second variable").select_option(label=second)
        for name in given:
            self.sheet.get_by_role("checkbox", name=name).check()
        return self.tap("Test")

    def experiment(self, name):
        self.sheet.get_by_label("Variable to set").select_option(label=name)
        return self.tap("Run the experiment").reads(f"Setting {name} moves")


class Author(Lecturer):
    def type(self, label, text):
        field = self.page.get_by_role("textbox", name=label, exact=True)
        field.fill(text)
        field.blur()
        return self.settle()
