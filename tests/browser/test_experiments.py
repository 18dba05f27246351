from playwright.sync_api import expect

from dagviz.experiments.presets import choose_grid
from dagviz.io.results import parse_results
from tests.shared import ROOT


def test_the_default_runs_by_itself_and_a_point_opens_the_solver(tab):
    grid = choose_grid("exact")
    tab.open("experiments").sees(f"Runs: {len(grid.runs())}. None failed or timed out.").press("Present")
    expect(tab.part("experiment").locator(".mean")).to_have_count(len(grid.methods))
    figure = tab.part("main-figure").bounding_box()
    assert figure["y"] + figure["height"] <= 720

    with tab.page.expect_download() as download:
        tab.page.get_by_role("button", name="CSV").click()
    saved = parse_results(download.value.path().read_bytes())
    (record,) = (r for r in saved if (r.run.method, r.run.seed) == ("notears", 2))

    tab.page.locator("[data-method=notears] .mean").click(force=True)
    tab.page.get_by_role("button", name=f"seed 2: SHD {record.shd:g}").click()
    expect(tab.page.locator("h1")).to_have_text("Solver")
    expect(tab.part("player")).to_contain_text(f"SHD {record.shd:g}")

    (record,) = (r for r in saved if (r.run.method, r.run.seed) == ("pc", 1))
    tab.go("Experiments").page.locator("[data-method=pc] .mean").click(force=True)
    tab.page.get_by_role("button", name=f"seed 1: SHD {record.shd:g}").click()
    expect(tab.part("point").locator("strong")).to_have_text(f"SHD {record.shd:g}")
    tab.press("Close this point")
    expect(tab.part("point")).to_have_count(0)


def test_an_own_grid_and_a_saved_file(tab):
    # The default experiment starts by itself, and the runs that it shares with the grid are kept.
    tab.open("experiments").choose("Experiment", "Your own grid").sees(" of 60 runs")
    tab.page.get_by_role("button", name="Run (").click()
    tab.go("Start").go("Experiments").sees("Runs: 60.")
    expect(tab.part("experiment").locator(".plot .mean")).to_have_count(12)
    tab.page.get_by_role("button", name="DAGMA", exact=True).press("Enter")
    expect(tab.page.locator("[data-method=auto]").first).to_have_attribute("opacity", "0.15")

    tab.choose("Experiment", "A saved file").press("Choose the file")
    tab.upload(ROOT / "tests" / "samples" / "results-v1.csv", "results-file")
    tab.page.keyboard.press("Escape")
    expect(tab.part("experiment")).to_contain_text("2 of 2 timed out !")
    tab.page.get_by_role("button", name="Open on the Solver page").press("Enter")
    expect(tab.page.locator("h1")).to_have_text("Solver")
