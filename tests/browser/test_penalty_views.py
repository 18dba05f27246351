"""The Penalty page's scoreboard and landscape."""

import pytest
from playwright.sync_api import expect

from tests.browser.driver import Tab
from tests.shared import shared_file


def fits_the_screen(tab):
    figure = tab.part("main-figure").bounding_box()
    return figure["y"] + figure["height"] <= 720


def test_the_scoreboard_follows_delta_and_ranks_by_any_score(tab):
    tab.open("penalty").choose("Worked example", "fork").press("Scoreboard").press("Present")
    tab.sees("All 5 models fit the population equally well")
    cards = tab.part("podium").locator(".card")
    expect(cards).to_contain_text(
        ["Exactly the true class", "Exactly the true class", "3 edges (all pairs)", "Only 1 of"]
    )
    assert fits_the_screen(tab)
    first_row = tab.press("Details").part("ranking").locator("tr").nth(1).locator("td")
    expect(first_row.nth(1)).to_have_text("yes")
    tab.page.get_by_role("radio", name="ℓ1").click()
    expect(first_row.nth(1)).to_have_text("no")
    expect(first_row.nth(5)).to_have_text("1.167 (#1)")
    tab.page.get_by_role("slider", name="δ").press("End")
    expect(cards.nth(1)).to_contain_text("Not the true class")


def test_the_landscape_starts_the_solver_by_mouse_touch_and_keys(browser, address):
    tab = Tab(browser, address, has_touch=True)
    tab.open("penalty").press("Landscape").press("Present").press("Heavy h").press("DAGMA")
    panels = tab.page.locator(".landscapes figure")
    expect(panels).to_contain_text(["Best: X1 → X2", "Tie", "Tie", "Tie"])
    tab.sees("changes the best graph under least squares, but not under the likelihood")
    expect(panels.first.locator(".local")).to_have_count(1)
    assert fits_the_screen(tab)
    panel = panels.last

    def place(x, y):
        box = panel.locator("image").bounding_box()
        return box["x"] + box["width"] * (0.5 + x / 3), box["y"] + box["height"] * (0.5 - y / 3)

    def path_starts_at(x, y):
        line = panel.locator(".plot-line")
        drawn = line.get_attribute("d")[1:].split("L")[0].split()
        frame = panel.locator(".plot").bounding_box()
        on_screen = frame["x"] + float(drawn[0]), frame["y"] + float(drawn[1])
        return on_screen == pytest.approx(place(x, y), abs=2)

    tab.page.mouse.click(*place(1, 0.1))
    expect(panel).to_contain_text("Solver: X1 → X2, the best")
    assert path_starts_at(1, 0.1)
    tab.page.touchscreen.tap(*place(0.1, 1))
    expect(panel).to_contain_text("Solver: X1 ← X2, the best")
    assert path_starts_at(0.1, 1)
    for key in ("ArrowLeft", "ArrowLeft", "ArrowDown"):
        panel.get_by_role("application").press(key)
    assert path_starts_at(-0.1, 0.9)

    with tab.page.expect_download() as saved:
        panel.get_by_role("button", name="Save the landscape image").click()
    image = saved.value.path().read_text(encoding="utf-8")
    assert "Likelihood, standardized" in image and "data:image/png" in image and "var(" not in image

    tab.sees("adds 0.03 times").choose("Second variable", "X4").sees("weight X1 → X4")
    tab.page.get_by_role("slider", name="λ").press("End")
    expect(panel).to_contain_text("Best: no edge")
    tab.context.close()
    assert tab.problems == []


def test_both_views_take_uploaded_data(tab):
    tab.open("data").press("Upload").upload(shared_file("data/sachs/sachs.observational.853.txt"))
    tab.sees("Every page now uses").go("Penalty").press("Scoreboard")
    tab.sees("fit the sample equally well").sees("No true graph to compare with")
    tab.press("Landscape").sees("from the sample covariance")
    expect(tab.page.locator(".landscapes .end")).to_have_count(4)
