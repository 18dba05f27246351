"""The Solver page in Chromium: its frame rate, and how soon Stop answers."""

import re
import subprocess
from statistics import median

from playwright.sync_api import expect, sync_playwright

from benchmarks.harness import print_table, verdict
from tests.browser.driver import CHROMIUM_FLAGS, Tab, find_chromium, serve

# From the click until the page offers Start again, which it does once every job has ended.
STOP = """async () => {
    const button = (text) => [...document.querySelectorAll('button')].find((b) => b.innerText === text);
    const start = performance.now();
    button('Stop').click();
    while (!button('Start')) await new Promise(requestAnimationFrame);
    return (performance.now() - start) / 1000;
}"""

# Over the next 40 frames, or as many as the run has.
PLAYING = """async (scrubber) => {
    const reach = async (frame) => {
        while (Number(scrubber.value) < frame) await new Promise(requestAnimationFrame);
        return [Number(scrubber.value), performance.now() / 1000];
    };
    const [first, start] = await reach(Number(scrubber.value) + 1);
    const [last, end] = await reach(Math.min(first + 40, Number(scrubber.max)));
    return (last - first) / (end - start);
}"""


def open_solver(tab: Tab, p: int) -> None:
    tab.open("build").press("Random graph").enter("Nodes p", p).enter("Edges per node k", 2)
    tab.page.get_by_role("button", name="Generate").click()
    tab.settle().turn_to("Solver")


def frames_a_second(tab: Tab) -> float:
    tab.page.get_by_role("button", name="Start").wait_for()
    tab.settle()
    scrubber = tab.page.get_by_role("slider", name="Frame")
    scrubber.fill("0")
    tab.page.get_by_role("button", name="Play").click()
    return scrubber.evaluate(PLAYING)


def seconds_to_stop(tab: Tab) -> float:
    expect(tab.part("player").locator(".phase")).to_have_text([re.compile("warm start")] * 2)
    expect(tab.page.get_by_role("button", name="Start")).to_have_count(0)
    seconds = tab.page.evaluate(STOP)
    tab.sees("stopped early").settle().page.get_by_role("button", name="Start").click()
    tab.page.get_by_role("button", name="Stop").wait_for()
    return seconds


def main() -> None:
    rows = []
    with serve(stdout=subprocess.DEVNULL) as (address, _), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS)
        for p in (10, 50):
            open_solver(tab := Tab(browser, address), p)
            rate = frames_a_second(tab)
            rows.append([f"Frames a second, p = {p}", f"{rate:.1f}", f"10: {verdict(rate > 9.5)}"])
            tab.context.close()
        for p in (100, 200):
            open_solver(tab := Tab(browser, address), p)
            seconds = median(seconds_to_stop(tab) for _ in range(5))
            rows.append(
                [f"Stop, p = {p}, median of 5", f"{seconds:.2f} s", f"0.5 s: {verdict(seconds <= 0.5)}"]
            )
            tab.context.close()
    print_table(["Measure", "Result", "Target"], rows)


if __name__ == "__main__":
    main()
