"""One user at Chromium, Firefox or WebKit, with a real mouse and keyboard.

Playwright drives only its own builds of the last two, so Selenium drives Debian's.
"""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.keys import Keys

from tests.browser.driver import wait_until
from tests.shared import lacking

_SETTLED, _FINDER = (
    Path(__file__).with_name(name).read_text("utf-8") for name in ("settled.js", "finder.js")
)
# With no names resolved, Firefox can reach nothing but our server's numeric address.
_FIREFOX_OFFLINE = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.push.connection.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
}


class Playwright:
    def __init__(self, page):
        self.page = page
        self.visit, self.reload = page.goto, page.reload

    def call(self, function, *arguments):
        return self.page.evaluate(f"all => ({function})(...all)", list(arguments))

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=3)
        self.page.mouse.up()

    def retype(self, text):
        self.page.keyboard.press("Control+a")
        self.page.keyboard.type(text + "\n")


class Selenium:
    def __init__(self, driver):
        self.driver = driver
        self.visit, self.reload = driver.get, driver.refresh
        driver.set_window_size(1366, 900)

    def call(self, function, *arguments):
        return self.driver.execute_script(f"return ({function})(...arguments)", *arguments)

    def drag(self, start, end):
        actions = ActionChains(self.driver, duration=50)
        mouse = actions.w3c_actions.pointer_action.move_to_location(*start).pointer_down()
        if end != start:
            mouse.move_to_location((start[0] + end[0]) // 2, (start[1] + end[1]) // 2).move_to_location(*end)
        mouse.pointer_up()
        actions.perform()

    def retype(self, text):
        ActionChains(self.driver).key_down(Keys.CONTROL).send_keys("a").key_up(Keys.CONTROL).perform()
        ActionChains(self.driver).send_keys(text, Keys.ENTER).perform()


def _program(name):
    """Named outright, since Selenium would try to download what it is not given."""
    return shutil.which(name) or lacking(f"this engine needs {name} on PATH")


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox") or _program("firefox-esr")
    options.add_argument("-headless")
    for name, value in _FIREFOX_OFFLINE.items():
        options.set_preference(name, value)
    with webdriver.Firefox(options, webdriver.FirefoxService(_program("geckodriver"))) as driver:
        yield Selenium(driver)


@contextmanager
def _virtual_screen():
    command = [_program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x1000x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            yield f":{screen.stdout.readline().strip()}"
        finally:
            screen.terminate()


@contextmanager
def webkit():
    """WebKitGTK has no headless mode, and makes no requests of its own."""
    program = _program("WebKitWebDriver")
    with _virtual_screen() as display:
        without_gpu = {**os.environ, "DISPLAY": display, "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
        with webdriver.WebKitGTK(service=webdriver.WebKitGTKService(program, env=without_gpu)) as driver:
            yield Selenium(driver)


class User:
    """Finds an element by a CSS selector, in which " >> " enters shadow roots, and by its whole text."""

    def __init__(self, engine, address):
        self.engine, self.address = engine, address

    def open(self, path=""):
        self.engine.visit(f"{self.address}/{path}")
        return self._arrive()

    def reload(self):
        self.engine.reload()
        return self._arrive()

    def _arrive(self):
        self.engine.call(f"() => {{ if (!window.underWay) {{ {_SETTLED} }} {_FINDER} }}")
        return self.sees("h1", "").settle()

    def settle(self):
        wait_until(lambda: not self.engine.call("() => underWay().length"), "the page did not settle")
        assert self.engine.call("() => finder.errors") == []
        assert self.texts("[data-testid=stException], .st-key-failure") == []
        return self

    def texts(self, selector):
        return self.engine.call("selector => finder.all(selector).map((each) => each.textContent)", selector)

    def sees(self, selector, text):
        wait_until(lambda: any(text in each for each in self.texts(selector)), f"no “{text}” in {selector}")
        return self

    def counts(self, selector, number):
        wait_until(lambda: len(self.texts(selector)) == number, f"not {number} of {selector}")
        return self

    def point(self, selector, text=None, across=0.5):
        """Where the element is, once it is in view and has stopped moving."""
        points = [None]

        def still():
            points.append(self.engine.call("(...all) => finder.point(...all)", selector, text, across))
            return points[-1] and points[-1] == points[-2]

        wait_until(still, f"no {selector} {text or ''}")
        return points[-1]

    def drag(self, start, end):
        self.engine.drag(start, end)
        return self.settle()

    def click(self, selector, text=None):
        point = self.point(selector, text)
        return self.drag(point, point)

    def enter(self, selector, text):
        self.click(selector).engine.retype(text)
        return self.settle()

    def go(self, title):
        self.click("[data-testid=stTopNavLink]", title)
        wait_until(
            lambda: self.engine.call("() => document.title").startswith(title), f"{title} did not open"
        )
        return self.settle()

    def link(self):
        """The address after the server's name."""
        return self.engine.call("() => location.pathname.slice(1) + location.search")
