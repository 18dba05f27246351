"""The Solver page's player, its gap to the optimum, and stopping."""

import re

import numpy as np
from playwright.sync_api import expect

import dagviz
from tests.solver_page import ENDED, OPTIMA, TAKEAWAY

# Looks at the player on every animation frame until it has stepped `steps` times.
WATCH = """async (root, steps) => {
    const seen = new Set();
    let blank = 0;
    while (seen.size < steps) {
        await new Promise(requestAnimationFrame);
        const whole = root.isConnected && root.querySelectorAll('.graph .node').length === 8;
        blank += !whole || root.querySelectorAll('.plot-line').length !== 6;
        seen.add(root.querySelector('.counter').textContent);
    }
    return blank;
}"""


def click(tab, name):
    tab.page.get_by_role("button", name=name, exact=True).click()


def test_play_pause_step_and_scrub(tab):
    tab.open("solver").sees("pair of variables")
    player, scrubber = tab.part("player"), tab.page.get_by_role("slider", name="Frame")
    expect(player.locator(".readings").first).to_contain_text(
        re.compile("Score.*Cycles h.*Gap if stopped here")
    )
    click(tab, "Curves")
    scrubber.fill("0")
    expect(player.locator(".phase")).to_have_text(["warm start"] * 2)
    click(tab, "Play")
    assert player.locator(".root").evaluate(WATCH, 12) == 0
    click(tab, "Pause")
    paused_at = int(scrubber.input_value())
    click(tab, "Step forward")
    click(tab, "Step back")
    click(tab, "Step back")
    expect(scrubber).to_have_value(str(paused_at - 1))
    expect(player.locator(".track").first).to_contain_text(re.compile("warm start.*round 1"))

    tab.press(ENDED).press("Step settings").page.get_by_text("Hold λ, δ").click()
    tab.sees("λ and δ were held fixed").page.keyboard.press("Escape")
    click(tab, "Go to the end")
    expect(player.locator(".phase")).to_have_text(["round 1: λ = 0.4, δ = 0.2"] * 2)


def test_order_search_closes_the_gap_that_least_squares_leaves(tab):
    tab.open("solver").press(ENDED).choose("Method", "DAGMA, least squares").sees(
        "least squares itself prefers"
    )
    click(tab, "Go to the end")
    click(tab, "Curves")
    gaps = tab.part("player").locator(".gap .plot-title")
    expect(gaps).to_have_text(["Gap if stopped here 0", re.compile(r"Gap if stopped here 0\.\d")])
    expect(tab.part("result-descent").locator("strong").last).to_contain_text("reversed")
    tab.press("Continue with order search")
    expect(gaps).to_have_text(["Gap if stopped here 0"] * 2)
    expect(tab.part("result-sequel").locator("strong")).to_have_text(["SHD 0: the true CPDAG"] * 2)
    tab.page.reload()
    expect(tab.part("result-sequel").locator("strong")).to_have_text(["SHD 0: the true CPDAG"] * 2)
    tab.press("Continue with order search")
    expect(tab.part("result-sequel")).to_have_count(0)
    click(tab, "Curves")
    click(tab, "Go to the end")
    expect(gaps).to_have_text(["Gap if stopped here 0", re.compile(r"Gap if stopped here 0\.\d")])


def test_the_threshold_and_the_certificate_are_explained(tab):
    tab.open("solver").press(OPTIMA).sees("a better one may exist").press("Small enough").sees("proved best")
    tab.press("Paper's pair").press(ENDED)
    tab.page.get_by_role("slider", name="Threshold").press("End")
    tab.sees("The threshold removed 2 true edges").sees("Dropped by the threshold: X1 → X3")


def test_the_schedule_shows_its_settings_and_a_cut_run_says_so(tab):
    tab.open("solver").sees("pair of variables").press("Step settings")
    expect(tab.page.get_by_role("spinbutton", name="Factor on λ, δ")).to_have_value("0.80")
    tab.choose("Steps a stage", "10").sees("The solver did not converge")


def test_a_long_run_streams_and_can_be_stopped(tab):
    tab.open("build").press("Random graph").enter("Nodes p", 150).enter("Edges per node k", 2)
    click(tab, "Generate")
    tab.settle().turn_to("Solver")
    expect(tab.part("player").locator(".track span")).to_have_count(2)
    click(tab, "Stop")
    tab.sees("The solver was stopped early").press(ENDED).press(OPTIMA)
    expect(tab.part("result-descent").locator(".card")).to_have_text([re.compile("Stopped")] * 2)
    tab.sees("The best known graph by edge count")
    expect(tab.part("player").locator(".readings")).to_have_text([re.compile("best known")] * 2)


def test_the_result_that_is_named_is_the_one_that_is_tested_and_saved(tab):
    tab.open("solver").press(TAKEAWAY).press("Test it on the sample")
    result, tested = (tab.page.get_by_role("combobox", name=name) for name in ("Result", "Graph"))
    tab.choose("Result", "LOGLL-DAGMA, raw: 4 edges")
    # Each of these renames the chosen option, and leaves its saved value alone.
    tab.choose("Method", "DAGMA, least squares")
    tab.page.get_by_role("slider", name="Threshold").press("End")
    expect(result).to_have_value("DAGMA, least squares, raw: 2 edges")
    expect(tested).to_have_value("The result “DAGMA, least squares, raw”")
    tab.press("CPDAG").press("DAG").sees("the result “DAGMA, least squares, raw”")
    with tab.page.expect_download() as download:
        tab.press("Save the DAG")
    expected = dagviz.fit(dagviz.preset("diamond").sample(1000), "dagma", threshold=1)
    np.testing.assert_allclose(dagviz.read_graph(download.value.path()).weights, expected.weights, atol=1e-6)
