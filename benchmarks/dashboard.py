"""The dashboard in Chromium against a bare one-chart Streamlit page: control to paint, and the start."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil
from playwright.sync_api import Browser, Locator, sync_playwright

from benchmarks.harness import ROOT, print_table, verdict
from dagviz.lessons.route import PAGES
from dagviz.models.diagram import Diagram
from dagviz.models.linear import random_sem
from dagviz.models.scenario import Scenario
from tests.browser.driver import CHROMIUM_FLAGS, STREAMLIT_RUN, Tab, find_chromium, serve

BARE = (*STREAMLIT_RUN, "benchmarks/bare/one_chart.py")
OURS = (*STREAMLIT_RUN, "app.py")
MODELS = {"diamond": Scenario(), "ER2, p = 10": Scenario(Diagram.of(random_sem(10, 2)))}
HEAVY_MODULES = ("numba", "scipy", "pandas", "networkx")
Move = Callable[[Tab, int], None]
"""Works a control for the given time, each time to another value than the last."""


def slide(tab: Tab, track: Locator, thumb: Locator, turn: int) -> None:
    along, level = track.bounding_box(), thumb.bounding_box()
    share = (0.3, 0.6)[turn % 2] + 0.02 * (turn // 2 % 10)
    tab.page.mouse.click(along["x"] + share * along["width"], level["y"] + level["height"] / 2, delay=50)


def streamlit_slider(tab: Tab, turn: int) -> None:
    slider = tab.page.get_by_test_id("stSlider").first
    slide(tab, slider, slider.get_by_role("slider"), turn)


def lambda_slider(tab: Tab, turn: int) -> None:
    slider = tab.page.get_by_role("slider", name="λ")
    slide(tab, slider, slider, turn)


def buttons(*labels: str) -> Move:
    def move(tab: Tab, turn: int) -> None:
        label = labels[turn % len(labels)]
        tab.page.get_by_test_id("stMain").locator("button, label", has_text=label).first.click()

    return move


def node(tab: Tab, turn: int) -> None:
    tab.part("main-figure").locator("g[data-pick]").first.click()


def example(tab: Tab, turn: int) -> None:
    tab.page.get_by_role("combobox", name="Worked example").click()
    tab.page.get_by_role("option", name=("chain", "diamond")[turn % 2], exact=True).click()


def seed(tab: Tab, turn: int) -> None:
    tab.page.get_by_role("spinbutton", name="Seed").fill(str(turn + 1))
    tab.page.keyboard.press("Enter")


def weight(tab: Tab, turn: int) -> None:
    tab.part("editor").locator("[aria-label^='Edge ']").first.focus()
    tab.part("editor").get_by_label("Weight of").filter(visible=True).first.fill(str(2 + turn))
    tab.page.keyboard.press("Enter")


class Control(NamedTuple):
    name: str
    move: Move
    setting: tuple[str, str] | None = None
    """What brings the control into view."""


CONTROLS = {
    "start": Control("worked example", example),
    "lessons": Control("lesson", buttons("2 · ", "1 · ")),
    "build": Control("an edge's weight", weight),
    "data": Control("seed", seed),
    "paths": Control("a variable given", node),
    "effects": Control("do()", streamlit_slider),
    "interventions": Control("a variable set", node),
    "assumptions": Control("standardize", buttons("Standardize"), ("assumptions.view", "equal")),
    "sure": Control("n", streamlit_slider),
    "hidden": Control("sample or population", buttons("Learned from", "Unlimited rows")),
    "penalty": Control("λ", lambda_slider),
    "equivalence": Control("sample or population", buttons("Sample", "Population")),
    "minimality": Control("weight", streamlit_slider, ("minimality.view", "faithfulness")),
    "solver": Control("λ", lambda_slider),
    "scale": Control("factor", streamlit_slider, ("scale.units", "factors")),
    "consistency": Control("λ", lambda_slider),
    "experiments": Control("SHD or time", buttons("Time", "SHD")),
}
# A worked example would replace the model.
ON_OWN_MODEL = {"start": Control("Present", buttons("Present"))}


def watched_tab(browser: Browser, address: str) -> Tab:
    tab = Tab(browser, address)
    tab.page.add_init_script(path=Path(__file__).with_name("dashboard_watch.js"))
    return tab


def rest(tab: Tab) -> None:
    """Let jobs end and pause the player, so that neither slows the other tab."""
    tab.page.get_by_test_id("stMain").get_by_role("button", name="Stop").wait_for(state="hidden")
    tab.settle().page.get_by_role("button", name="Pause").evaluate_all("all => all.forEach((b) => b.click())")


def seconds_to_paint(tab: Tab, move: Move, turn: int) -> float:
    tab.page.evaluate("watch.arm()")
    move(tab, turn)
    seconds = tab.page.evaluate("watch.seconds")
    rest(tab)
    return seconds


def compared(pairs: list[tuple[float, float]], limit: float) -> list[str]:
    ours, bare = map(median, zip(*pairs, strict=True))
    ratio = f"{ours / bare:.2f}×: {verdict(ours <= limit * bare)}"
    return [f"{ours:.2f} s", f"{bare:.2f} s", ratio, f"{psutil.getloadavg()[0]:.1f}"]


def warmed_up(server: subprocess.Popen) -> None:
    """Wait until the server, which has had a visit, has compiled and loaded its kernels."""
    process = psutil.Process(server.pid)
    time.sleep(2)
    for _ in range(300):
        if process.cpu_percent(1) < 3 and not process.children():
            return
    raise TimeoutError("The server never came to rest.")


def paint_rows(browser: Browser, pages: list[str], repeats: int) -> list[list[str]]:
    rows, bare_turns = [], count()
    quiet = partial(serve, stdout=subprocess.DEVNULL)
    with quiet(OURS) as (address, server), quiet(BARE) as (bare_address, _):
        tab, bare = watched_tab(browser, address).open(), watched_tab(browser, bare_address)
        # The driver waits until a tab has handed over its work, and the bare page keeps none.
        bare.page.add_init_script("window.dagvizTab = { retry: null }")
        bare.open()
        warmed_up(server)
        for page, (model, scenario) in ((page, model) for page in pages for model in MODELS.items()):
            control = (CONTROLS if scenario.diagram.preset_name else CONTROLS | ON_OWN_MODEL)[page]
            shown = scenario.with_setting(*control.setting) if control.setting else scenario
            rest(tab.visit(shown, "" if page == "start" else page))
            row = [PAGES[page], control.name, model]
            if not tab.part("main-figure").count():
                rows.append([*row, "", "", "refused", ""])
                print(
                    f"{PAGES[page]}, {model}:",
                    tab.page.get_by_test_id("stAlert").locator("p").first.inner_text(),
                )
                continue
            pairs = [
                (
                    seconds_to_paint(tab, control.move, turn),
                    seconds_to_paint(bare, streamlit_slider, next(bare_turns)),
                )
                for turn in range(repeats)
            ]
            rows.append([*row, *compared(pairs, 2)])
            print(*rows[-1], file=sys.stderr)
        assert not tab.problems, tab.problems
        tab.context.close()
        bare.context.close()
    return rows


def seconds_to_start(browser: Browser, command: tuple[str, ...], **environment: str) -> float:
    """From the start of the process to the paint of the main figure, in a tab with nothing cached."""
    tab, start = watched_tab(browser, ""), time.monotonic()
    with serve(command, stdout=subprocess.DEVNULL, env=os.environ | environment) as (address, _):
        tab.page.goto(address, wait_until="commit")
        tab.page.evaluate("watch.painted(() => true)")
        seconds = time.monotonic() - start
        tab.context.close()
    return seconds


def start_rows(browser: Browser, repeats: int) -> list[list[str]]:
    compiled, cold = [], []
    for _ in range(repeats):
        ours, bare = seconds_to_start(browser, OURS), seconds_to_start(browser, BARE)
        compiled.append((ours, bare))
        with tempfile.TemporaryDirectory() as empty:
            cold.append((seconds_to_start(browser, OURS, NUMBA_CACHE_DIR=empty), bare))
    return [["Compiled", *compared(compiled, 1.5)], ["Nothing compiled", *compared(cold, 1.5)]]


def first_page_imports() -> str:
    script = (
        "import sys; from streamlit.testing.v1 import AppTest; from dagviz.ui import warm_up\n"
        "warm_up.begin = lambda: None\n"
        "assert AppTest.from_file(sys.argv[1], default_timeout=60).run().subheader\n"
        "print(*(name for name in sys.argv[2:] if name in sys.modules))"
    )
    command = [sys.executable, "-c", script, str(ROOT / "app.py"), *HEAVY_MODULES]
    return subprocess.check_output(command, cwd=ROOT, text=True, stderr=subprocess.DEVNULL).strip()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("paint", "start"))
    parser.add_argument("--pages", nargs="+", choices=CONTROLS, default=list(CONTROLS))
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    figures = ["Ours", "Bare", "Ratio", "Load"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS)
        if options.only != "start":
            rows = paint_rows(browser, options.pages, options.repeats)
            print_table(["Page", "Control", "Model", *figures], rows)
        if options.only != "paint":
            print_table(["Start", *figures], start_rows(browser, options.repeats))
            print(f"Of {', '.join(HEAVY_MODULES)}, the first page imports:", first_page_imports() or "none")


if __name__ == "__main__":
    main()
