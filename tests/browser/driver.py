"""A dashboard server on loopback, and a Chromium tab that records whatever goes wrong."""

import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qs, urlparse

from playwright.sync_api import TimeoutError, expect

from dagviz.io.scenarios import link_text, parse_link
from dagviz.lessons.route import SECTIONS
from tests.shared import ROOT

# Repeats config.toml, so that a slip there cannot open a test server to the network.
STREAMLIT_RUN = (
    *(sys.executable, "-m", "streamlit", "run"),
    *("--server.address=127.0.0.1", "--browser.gatherUsageStats=false"),
)
PATIENCE_MS = 90_000
CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
expect.set_options(timeout=PATIENCE_MS / 2)


def find_chromium():
    """The headless shell opens a tab with a third less work."""
    return next(
        filter(None, map(shutil.which, ["chromium-headless-shell", "chromium", "chromium-browser"])), None
    )


def wait_until(condition, complaint):
    """For what happens outside the browser, where Playwright cannot wait."""
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while not condition():
        assert time.monotonic() < deadline, complaint
        time.sleep(0.02)


@contextmanager
def serve(command=(*STREAMLIT_RUN, "app.py"), port_flag="--server.port", port=0, **popen):
    """Yields the address and the process of a fresh server, by default on a free port."""
    port = port or free_port()
    headless = "--server.headless=true" if port_flag == "--server.port" else "--no-browser"
    process = subprocess.Popen([*command, f"{port_flag}={port}", headless], **{"cwd": ROOT, **popen})
    try:
        wait_until(lambda: listening(port) or process.poll() is not None, "the server did not start")
        assert process.poll() is None, "the server ended at once"
        yield f"http://127.0.0.1:{port}", process
    finally:
        process.kill()
        process.wait()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def listening(port, host="127.0.0.1"):
    with socket.socket() as probe:
        return probe.connect_ex((host, port)) == 0


class Tab:
    def __init__(self, browser, address, **options):
        self.address = address
        self.context = browser.new_context(**{"viewport": {"width": 1280, "height": 720}, **options})
        self.context.add_init_script(path=Path(__file__).with_name("settled.js"))
        self.page = self.context.new_page()
        self.page.set_default_timeout(PATIENCE_MS / 2)
        self.problems = []
        self.page.on("pageerror", lambda error: self.problems.append(f"page error: {error}"))
        self.page.on("console", self._hear)
        self.page.on("request", self._watch)

    def _hear(self, message):
        # On a deep link Streamlit first looks for its own endpoints below the page's path.
        if message.type == "error" and "/_stcore/" not in message.location["url"]:
            self.problems.append(f"console: {message.text}")

    def _watch(self, request):
        url = urlparse(request.url)
        if (
            url.scheme not in ("data", "blob", "about")
            and url.hostname != urlparse(self.address or "//127.0.0.1").hostname
        ):
            self.problems.append(f"outside request: {request.url}")

    def open(self, path=""):
        self.page.goto(f"{self.address}/{path}")
        self.page.locator("h1").wait_for()
        return self.settle()

    def visit(self, scenario, page=""):
        return self.open(f"{page}?s={link_text(scenario)}")

    def reload(self):
        self.page.reload()
        self.page.locator("h1").wait_for()
        return self.settle()

    def back(self):
        self.page.go_back()
        self.page.locator("h1").wait_for()
        return self.settle()

    def scenario(self):
        """The one in the address."""
        self.page.wait_for_function("location.search")
        return parse_link(parse_qs(urlparse(self.page.url).query)["s"][0])

    def settle(self):
        """Wait until the page has no work under way. settled.js says what counts as work."""
        try:
            self.page.wait_for_function("settled()", timeout=PATIENCE_MS)
        except TimeoutError as error:
            error.add_note(f"Still under way: {self.page.evaluate('underWay()')}")
            raise
        assert not self.page.locator("[data-testid=stException], .st-key-failure").count(), (
            f"an exception reached {self.page.url[:60]}"
        )
        return self

    def turn_to(self, title):
        """Click a page in the navigation, without waiting for it."""
        if section := next(name for name, pages in SECTIONS.items() if title in pages.values()):
            self.page.get_by_test_id("stTopNavSection").filter(has_text=section, visible=True).first.click()
        kind = "stTopNavDropdownLink" if section else "stTopNavLink"
        self.page.get_by_test_id(kind).filter(has_text=title, visible=True).first.click()
        return self

    def go(self, title):
        expect(self.turn_to(title).page).to_have_title(f"{title} · dagviz")
        return self.settle()

    def press(self, label):
        """Click a button, a view's switch or a toggle by its text."""
        self.page.get_by_test_id("stMain").get_by_text(label, exact=True).filter(visible=True).first.click()
        return self.settle()

    def choose(self, label, option):
        box = self.page.get_by_role("combobox", name=label)
        box.click()
        box.fill(option)
        self.page.get_by_role("option", name=option, exact=True).click()
        return self.settle()

    def enter(self, label, value):
        field = self.page.get_by_role("spinbutton", name=label)
        field.fill(str(value))
        field.press("Enter")
        return self.settle()

    def upload(self, path, key="table-file"):
        with self.page.expect_request(lambda request: request.method == "PUT"):
            self.page.locator(f"[class*=st-key-{key}] input[type=file]").set_input_files(path)
        return self.settle()

    def take_as(self, column, kind):
        """On the Data page's list of an upload's columns."""
        row = self.part("kinds").get_by_role("group", name=column, exact=True)
        row.get_by_role("button", name=kind, exact=True).click()
        return self.settle()

    def part(self, key):
        return self.page.locator(f".st-key-{key}")

    def sees(self, text):
        expect(self.page.get_by_test_id("stMain")).to_contain_text(text)
        return self
