"""The Equivalence class page: its members, one order, the map and the histogram."""

import csv

import numpy as np
from playwright.sync_api import expect


def test_members_are_sorted_filtered_downloaded_and_paged(tab):
    page, cards = tab.open("equivalence").page, tab.part("gallery").locator(".card")
    expect(cards).to_have_count(12)
    tab.sees("21 distinct members").enter("Page", 2)
    expect(cards).to_have_count(9)
    tab.press("Sort and filter").choose("Sort", "Most edges first")
    expect(tab.part("first-members").locator("h3")).to_contain_text("6 edges")
    tab.choose("Edge count", "4 edges").sees("The filters leave 3 members")
    tab.press("Sort and filter")
    with page.expect_download() as download:
        page.get_by_test_id("stDownloadButton").get_by_role("button").filter(visible=True).click()
    lines = csv.DictReader(download.value.path().read_text(encoding="utf-8").splitlines())
    assert [line["edges"] for line in lines] == ["4"] * 3

    tab.press("Sample").sees("24 distinct members from 24 orders").sees("every member has all possible edges")
    tab.press("Rule for zeros")
    page.get_by_text("Fisher-z test", exact=True).click()
    tab.sees("significant at the level 0.01").settle().press("Rule for zeros")
    cards.filter(has_text="the true graph").click()
    tab.settle().press("5 Rebuild Θ").sees("The rebuilt Θ differs: the rule for zeros dropped 2 weights")


def test_an_order_is_dragged_stepped_through_and_picked_on_the_map(tab):
    page = tab.open("equivalence").choose("Worked example", "fork").press("One order").page
    chips, figure = page.locator(".chip"), tab.part("construction")
    c, b, a = chips.all_inner_texts()
    expect(figure.locator("path.glow")).to_have_count(1)
    chips.last.drag_to(chips.first)
    expect(chips).to_have_text([a, c, b])
    expect(figure).to_contain_text("The member: 2 edges")
    chips.first.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    expect(figure).to_contain_text("The member: 3 edges")
    tab.press("2 Permute")
    expect(figure.locator("table").last.locator("th[scope=row]")).to_have_text([c, b, a])
    for step, title in (("3 Factor", "I − L"), ("4 Member", "Weights B")):
        tab.press(step).sees(title)
        expect(figure.locator("td.glow")).to_have_count(1)
    tab.press("5 Rebuild Θ").sees("is Θ again")

    tab.press("Map of orders").sees("The simplest: 4 orders with 2 edges.")
    page.get_by_role("button", name=f"{b}, {a}, {c}").click()
    expect(tab.part("map-member")).to_contain_text(f"{b}, {a}, {c}: 2 edges")
    tab.press("Histogram").sees("All 6 orders").sees("have 2 edges, and come from 4 orders")
    expect(tab.part("edge-counts").locator(".bartext")).to_have_text(["4", "2"])


def test_a_wide_upload_is_sampled_and_paged(tab, tmp_path):
    values = np.random.default_rng(0).normal(size=(200, 21)).cumsum(axis=1)
    header = ",".join(f"v{i}" for i in range(21))
    np.savetxt(path := tmp_path / "wide.csv", values, delimiter=",", header=header, comments="")
    tab.open("data").press("Upload").upload(path).sees("Every page now uses").go("Equivalence class")
    tab.sees("A selection:")
    before = tab.part("first-members").locator("svg").first.inner_html()
    tab.enter("Page", 2).sees("Page 2 of")
    assert tab.part("first-members").locator("svg").first.inner_html() != before
    tab.press("Sort and filter").choose("With the edges", "v0 → v1").sees("The filters leave").sees(
        "Page 1 of"
    )
    tab.page.mouse.click(5, 400)
    tab.press("Histogram").sees("2,000 random orders, by").sees("others may give fewer")
