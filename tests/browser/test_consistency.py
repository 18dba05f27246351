"""The Consistency page: the samples, the map and the δ study."""

from playwright.sync_api import expect

LINES = "plots => plots.flatMap(plot => plot.data).filter(trace => !trace.fill).map(trace => trace.y)"


def lines(tab):
    return tab.page.locator(".js-plotly-plot").evaluate_all(LINES)


def shares(tab):
    drawn = tab.part("consistency-shares").locator(".plot-line").first.get_attribute("data-shares")
    return [float(share) for share in drawn.split(",")]


def test_the_pair_moves_the_shares_and_the_point_on_the_map(tab):
    tab.open("consistency").sees("the true class in 40. At this λ and δ, the best graphs found are not")
    assert shares(tab)[0] < shares(tab)[-1] == 1
    tab.press("100 repeats").sees("in 100 of 100 samples")
    tab.page.get_by_role("slider", name="λ").press("End")
    tab.sees("in 0 of 100 samples").settle()
    assert shares(tab)[-1] == 0

    tab.press("Map").sees("The penalty removes needed edges")
    tab.page.locator('[data-pick="1,0.001"]').click()
    tab.sees("The simplest graphs win").sees("one of 3 graphs that tie. No graph scores better")
    slider, point = tab.page.get_by_role("slider", name="δ"), tab.page.locator(".your-point")
    expect(slider).to_have_attribute("aria-valuetext", "0.001")
    before = point.get_attribute("cx")
    slider.press("End")
    tab.sees("best score only if δ is small")
    assert float(point.get_attribute("cx")) > float(before)


def test_the_delta_study_follows_its_controls_and_outlives_an_upload(tab, tmp_path):
    path = tmp_path / "rows.csv"
    path.write_text("a,b\n" + "".join(f"{k / 2},{k * k % 7 / 3}\n" for k in (3, 1, 4, 15, 9, 2, 6, 5, 8, 7)))
    tab.open("data").press("Upload").upload(path).sees("Every page now uses").go("Consistency")
    tab.sees("Uploaded data have no known truth").press("δ study").sees("τ = 0.333")
    tab.press("Collider").sees("τ = 0.222").press("Diamond").sees("τ = 0.162")
    for label in ("λ = 0.1", "50 starts"):
        before = lines(tab)
        assert lines(tab.press(label)) != before
    before = lines(tab.sees("from 50 starts").press("20 starts"))
    assert lines(tab.press("LOGLL-NOTEARS")) != before
    tab.page.set_viewport_size({"width": 390, "height": 844})
    assert [
        plot.bounding_box()["width"] > 280 for plot in tab.settle().page.locator(".js-plotly-plot").all()
    ] == [True] * 3
