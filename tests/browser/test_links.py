"""Links, scenario files, and users who share a server."""

from urllib.parse import urlparse

import pytest
from playwright.sync_api import expect

from dagviz.io.scenarios import parse_link, parse_scenario
from dagviz.models.scenario import Scenario
from tests.browser.driver import Tab, serve
from tests.shared import ROOT

SAMPLES = ROOT / "tests/samples"
LINK = (SAMPLES / "link-v1.txt").read_text().strip()


def test_a_deep_link_is_a_fresh_servers_first_request(browser):
    with serve() as (address, _):
        tab = Tab(browser, address).open(f"equivalence?s={LINK}").sees("größe")
        expect(tab.page.get_by_test_id("stTopNavLink").filter(has_text="Build").first).to_be_visible()
        expect(tab.page.get_by_test_id("stSidebar")).to_have_count(0)
        assert tab.scenario() == parse_link(LINK)
        assert tab.problems == []
        tab.context.close()


def test_a_reload_and_a_bad_link_lose_nothing(tab):
    tab.open("data").choose("Worked example", "fork").enter("Seed", 11).press("Covariance").go("Start").go(
        "Data"
    )
    numbers = tab.part("covariances").locator(".root").inner_text()
    assert tab.scenario().seed == 11
    tab.page.reload()
    expect(tab.part("covariances").locator(".root")).to_have_text(numbers, use_inner_text=True)
    tab.open(f"data?s={LINK[:50]}").sees("damaged or cut short").sees("earlier work in this tab is kept")
    expect(tab.part("covariances").locator(".root")).to_have_text(numbers, use_inner_text=True)


def test_files_and_a_teachers_link(tab, tmp_path):
    (broken := tmp_path / "broken.json").write_text('{"format": "dagviz scenario", "version": 99}')
    tab.open().press("Open, save, share").upload(broken, "scenario-file").sees("21 models")
    expect(tab.page.get_by_test_id("stPopoverBody")).to_contain_text("has format 99")
    tab.upload(SAMPLES / "scenario-v1.json", "scenario-file").sees("Equivalence class").sees("größe")
    save = tab.page.get_by_role("button", name="Save the scenario")
    tab.settle().press("Open, save, share")
    with tab.page.expect_download() as download:
        save.click()
    assert parse_scenario(download.value.path().read_bytes()) == (parse_link(LINK), "equivalence")

    for part in ("The model's controls", "The pages' controls", "The other pages"):
        tab.page.get_by_text(part).click()
        tab.settle()
    tab.page.keyboard.press("Escape")
    tab.settle().press("Open, save, share")
    tab.page.goto(tab.page.locator("code").inner_text())
    tab.sees("größe").settle()
    expect(tab.page.get_by_role("combobox", name="Worked example", include_hidden=True)).to_have_count(0)
    expect(tab.part("equivalence-view")).to_have_count(0)
    expect(tab.page.get_by_test_id("stTopNavLink")).to_have_count(0)


def test_on_a_phone_nothing_covers_a_damaged_files_refusal(tab, tmp_path):
    (damaged := tmp_path / "cut.json").write_text((SAMPLES / "scenario-v1.json").read_text()[:80])
    tab.page.set_viewport_size({"width": 390, "height": 844})
    tab.open("glossary").press("Open, save, share").upload(damaged, "scenario-file")
    refusal = tab.page.get_by_test_id("stAlert").filter(has_text="cut.json")
    expect(refusal).to_be_in_viewport(ratio=1)
    assert refusal.evaluate(
        """(alert) => {
            const { x, y, width, height } = alert.getBoundingClientRect();
            return alert.contains(document.elementFromPoint(x + width / 2, y + height / 2));
        }"""
    )


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_what_a_teachers_link_leaves_still_works(tab, theme):
    tab.page.emulate_media(color_scheme=theme)
    hiding = Scenario().with_setting("hide", ["model", "controls", "pages"])
    tab.visit(hiding.with_setting("minimality.view", "mec"), "minimality").sees("The class holds 3 DAGs")
    expect(tab.page.locator("[class*=st-key-controls-], .st-key-share")).to_have_count(0)
    tab.part("mec").locator("[data-pick^=dag-]:not(.accent)").first.click()
    assert tab.sees("reversed").press("Present").scenario().setting("presenter") is True
    tab.visit(hiding, "build")
    expect(tab.part("locked-model").locator("svg").first).to_be_visible()
    expect(tab.part("editor")).to_have_count(0)


def test_an_upload_reaches_neither_the_link_nor_another_user(tab, browser, address, tmp_path):
    (path := tmp_path / "private.csv").write_text("secret,other\n1,2\n2,1\n3,5\n5,3\n4,9\n")
    tab.open("data").press("Upload").upload(path).go("Start").sees("secret").press("Open, save, share")
    expect(tab.page.get_by_text("Uploaded data stay out of links")).to_be_visible()
    assert "secret" not in repr(tab.scenario())
    other = Tab(browser, address).open(f"?{urlparse(tab.page.url).query}").sees("21 models")
    expect(other.page.get_by_test_id("stMain")).not_to_contain_text("secret")
    other.context.close()


def test_a_slow_download_outlasts_other_users_clicks(tab, browser, address):
    tab.open("solver").press("Take it away: save the graph, check it, or get the Python")
    with tab.page.expect_download() as download:
        tab.press("Save the DAG")
    other = Tab(browser, address).open("data").enter("Seed", 1).enter("Seed", 2)
    other.context.close()
    assert tab.context.request.get(download.value.url).body() == download.value.path().read_bytes()
