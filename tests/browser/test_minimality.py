from playwright.sync_api import expect

from tests.shared import shared_file


def test_a_weight_passes_through_cancellation(tab):
    tab.open("minimality").press("Faithfulness").sees(
        "only the independences that its graph implies. The minimal members are exactly"
    )
    figure = tab.part("faithfulness")
    expect(figure.locator("tr.good")).to_have_count(2)

    tab.press("Cancel at −2.05").sees("The population is unfaithful: it has 1 independence")
    expect(figure.locator("tr").nth(1)).to_contain_text("X3 ⊥ X4no0 ✗ mismatch")
    expect(figure.locator(".card.bad")).to_contain_text("not the MEC")
    slider = tab.page.get_by_role("slider")
    slider.press("ArrowRight")
    expect(figure.locator(".bad")).to_have_count(0)
    tab.settle()
    slider.press("ArrowLeft")
    expect(figure.locator(".card.bad")).to_have_count(1)

    tab.press("Comparison").sees("exactly the true graph's")
    tab.press("Faithfulness").press("Keep this weight").press("Comparison").sees("fall into 2 Markov")
    expect(tab.part("comparison")).to_contain_text("Minimal, but in class 2")

    tab.press("Faithfulness").choose("Worked example", "diamond").choose("Edge", "X2 → X4")
    tab.press("Cancel at −1.2").sees("X1 ⊥ X4no0").press("Reset").sees("The population is faithful")


def test_walking_and_paging_the_class(tab):
    tab.open("minimality").press("MEC").sees("holds 3 DAGs").sees("X2 → X4 ← X3")
    figure = tab.part("mec")
    figure.get_by_role("button", name="X1 → X2", exact=True).click()
    tab.sees("1 edge reversed")
    expect(figure.locator("g[data-pick]")).to_have_count(1)
    figure.get_by_role("button", name="X2 → X1", exact=True).press("Enter")
    expect(figure.locator("g[data-pick]")).to_have_count(2)

    tab.choose("Worked example", "cancelling-triangle").sees("1 to 4 of 6")
    tab.enter("Page of DAGs", 2).sees("5 to 6 of 6")
    figure.locator(".card[data-pick]").last.click()
    tab.sees("3 edges reversed").press("Back to the true graph")
    expect(figure).to_contain_text("The true graph")


def test_uploaded_data_show_the_minimal_members_alone(tab):
    tab.open("data").press("Upload").upload(shared_file("data/marks/marks.csv")).sees("Every page now uses")
    tab.go("Minimality").sees("no true graph to compare with")
    expect(tab.part("comparison")).to_contain_text("Class 1")


def test_a_phone_shows_the_whole_table_of_independences(tab):
    tab.page.set_viewport_size({"width": 390, "height": 844})
    table = tab.open("minimality").press("Faithfulness").part("faithfulness").locator("table")
    box = table.bounding_box()
    assert box["width"] > 280 and box["x"] + box["width"] <= 390
