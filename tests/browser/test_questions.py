"""One model through Paths, Effects, Interventions and Assumptions, and an upload with experiments."""

import pytest
from playwright.sync_api import expect

import dagviz
from dagviz.models.diagram import preset_diagram
from dagviz.models.scenario import Scenario
from tests.geometry import HARD_MODELS, faults, read_svg
from tests.shared import shared_file


def click_node(tab, name):
    tab.part("main-figure").get_by_role("button", name=name, exact=True).click()
    return tab.settle()


def test_choices_outlast_a_reload_and_end_with_their_model(tab):
    tab.visit(Scenario(preset_diagram("ice-cream")), "paths").sees(
        "A path is open between ice cream and rescues"
    )
    click_node(tab, "heat").sees("No path is open").sees("heat is a fork, and is given")
    tab.enter("Member of the class", 2).sees("Member 2 of 4").sees("No path is open")
    tab.go("Effects").sees("it is 0 or").sees("The true effect is 0.")
    click_node(tab.go("Interventions"), "bathers").sees("1 experiment leaves 2").sees(
        "The search finds just what is known"
    )
    tab.go("Effects").sees("left by your experiment on bathers")
    tab.go("Assumptions").choose("Noise", "uniform").enter("Member of the class", 2).sees(
        "speak against this DAG"
    )
    tab.go("Paths").reload().sees("heat is a").sees("No path is open").sees("The noise is uniform")
    tab.go("Interventions").sees("1 experiment leaves 2")
    tab.choose("Worked example", "cancelling-triangle").sees("independences alone leave 6 DAGs. ")
    tab.go("Paths").choose("And", "X3").sees("faithfulness fails").press("See Faithfulness").sees("X1 ⊥ X3")


def test_an_upload_names_its_conditions_and_their_targets(tab):
    path = shared_file("data/sachs/sachs.conditions.csv")
    result = dagviz.fit(dagviz.read_table(path), conditions="condition", targets={"u0126": ["mek"]})
    tab.open("data").press("Upload").upload(path).go("Interventions").choose("“u0126” sets", "mek")
    expect(tab.part("main-figure").locator(".card").first).to_contain_text(
        f"{(result.weights != 0).sum()} edges"
    )
    tab.sees("with your experiments").page.keyboard.press("Escape")
    tab.go("Effects").sees("from the sample")


@pytest.mark.parametrize("model", HARD_MODELS)
def test_hard_models_are_drawn_soundly_on_a_phone(tab, model):
    diagram = HARD_MODELS[model]
    dag, scenario = diagram.sem.weights != 0, Scenario(diagram).with_setting("interventions.targets", (1,))
    graphs = {"paths": dag, "effects": None, "interventions": dagviz.cpdag(dag, [[1]]), "assumptions": dag}
    tab.page.set_viewport_size({"width": 390, "height": 844})
    for page, graph in graphs.items():
        figure = tab.visit(scenario, page).part("main-figure")
        drawn = figure.locator(".card.accent svg.graph" if graph is None else "svg.graph").first
        markup = drawn.evaluate("svg => new XMLSerializer().serializeToString(svg)")
        assert faults(read_svg(markup), dag if graph is None else graph) == [], page
        assert tab.page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 390, page
