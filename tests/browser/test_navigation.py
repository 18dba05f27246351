"""Finding one's way: the navigation, the next step, and terms that are explained in place."""

import re

from playwright.sync_api import expect

from dagviz.lessons.route import NEXT_STEPS, PAGES
from dagviz.models.diagram import preset_diagram
from dagviz.models.scenario import Scenario
from dagviz.models.settings import MODEL_FAMILY

MAIN_PAGES = ["Build", "Data", "Penalty", "Equivalence class", "Minimality", "Solver", "Scale invariance"]


def test_the_main_pages_show_by_name_and_the_current_heading_is_marked(tab):
    for scenario in (Scenario(), Scenario().with_setting("presenter", True)):
        page = tab.visit(scenario, "effects").page
        expect(page.get_by_test_id("stTopNavLink").filter(visible=True)).to_have_text(["Start", *MAIN_PAGES])
        expect(page.get_by_test_id("stTopNavSection").filter(visible=True)).to_have_count(3)
        expect(page.locator("[data-testid=stTopNavSection][aria-current]")).to_have_text("Cause and effect")
    expect(tab.go("Data").page.locator("[data-testid=stTopNavSection][aria-current]")).to_have_count(0)


def test_the_next_steps_lead_through_every_page_of_the_route(tab):
    assert set(NEXT_STEPS) == set(PAGES)
    tab.open()
    for name in list(PAGES)[1:16]:
        tab.part("next-step").get_by_role("link").click()
        expect(tab.page).to_have_title(f"{PAGES[name]} · dagviz")
        tab.settle()


def test_with_categories_the_step_after_data_is_solver(tab):
    tab.visit(Scenario().with_setting(MODEL_FAMILY, "categorical"), "data")
    expect(tab.part("next-step")).to_contain_text("Next: Solver")


def test_a_page_that_a_button_turns_to_opens_at_its_top(tab):
    main = tab.open().page.get_by_test_id("stMain")
    tab.page.add_style_tag(
        content="#stMain::after { content: ''; flex: 0 0 3000px } * { overflow-anchor: none }"
    )
    main.evaluate("main => main.scrollTo(0, 400)")
    tab.page.get_by_role("button", name="Or learn a graph").dispatch_event("click")
    expect(tab.settle().page.locator("h1")).to_have_text("Data")
    assert main.evaluate("main => main.scrollTop") == 0


def test_a_phones_menu_has_a_label_and_closes_after_a_choice(tab):
    tab.page.set_viewport_size({"width": 390, "height": 844})
    menu = tab.open().page.get_by_test_id("stExpandSidebarButton")
    assert menu.evaluate("button => getComputedStyle(button, '::after').content") == '"Menu"'
    for title in ("Data", "Data"):
        menu.click()
        tab.page.get_by_test_id("stSidebarNavLink").filter(has_text=title).click()
        expect(tab.page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")
        expect(tab.settle().page.locator("h1")).to_have_text(title)


def test_terms_are_explained_without_leaving_the_page_or_the_model(tab):
    page = tab.visit(Scenario(preset_diagram("coffee")), "penalty").page
    address, panel = page.url, page.get_by_role("dialog", name="Terms on this page")
    page.get_by_role("button", name="Explain terms").click()
    for term in ("λ (lambda)", "δ (delta)", "τ (tau)", "Population"):
        expect(panel.get_by_role("term").filter(has_text=term)).to_have_count(1)
    expect(panel).not_to_contain_text("DirectLiNGAM")
    panel.get_by_role("button", name="Close").click()
    tab.part("idea").get_by_role("link", name="quasi-MCP").first.click()
    expect(panel.get_by_role("term").first).to_have_text("quasi-MCP")
    assert page.url == address and len(tab.context.pages) == 1


def test_a_drop_down_takes_the_new_names_of_its_choices(tab):
    tab.visit(Scenario().with_setting("scale.view", "sweep"), "scale").choose("Worked example", "admissions")
    first = preset_diagram("admissions").names[0]
    expect(tab.part("scale-variable").get_by_role("combobox")).to_have_value(re.compile(first))
