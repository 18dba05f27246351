"""What is saved from the Solver page, and what its Python gives, are what the page showed."""

import numpy as np
import pandas as pd
import pytest
import streamlit as st

import dagviz
from dagviz.io.graphs.files import parse_graph
from dagviz.io.scenarios import link_text, parse_link
from dagviz.models.diagram import Diagram
from dagviz.models.scenario import Scenario
from dagviz.models.study import Upload
from dagviz.ui import warm_up
from dagviz.ui.solver import runs
from tests.solver_page import settled, solver_page

pytestmark = pytest.mark.slow

DRAWN = Scenario(Diagram.of(dagviz.random_sem(6, 1.5, "ER", 2)), n=80, seed=5)
SLOTS = {
    "raw": "descent-0",
    "standardized": "descent-1",
    "raw_continued": "sequel-Raw",
    "standardized_continued": "sequel-Standardized",
    "raw_quasi_mcp": "quasi-mcp-Raw",
    "standardized_quasi_mcp": "quasi-mcp-Standardized",
    "optimum": "edge-count-Raw",
    "standardized_optimum": "edge-count-Standardized",
}


@pytest.fixture(autouse=True)
def saved(monkeypatch, tmp_path):
    """The text behind each download button."""
    monkeypatch.chdir(tmp_path)  # a recipe saves its figure
    files = {}
    monkeypatch.setattr(st, "download_button", lambda label, text, *_, **__: files.update({label: text()}))
    monkeypatch.setattr(warm_up, "begin", lambda: None)
    return files


def scenario_with(scenario, **settings):
    for name, value in settings.items():
        scenario = scenario.with_setting(f"solver.{name}", value)
    return scenario


def run_recipe(app):
    app.session_state["recipe"] = True
    exec(app.run().code[0].value, scope := {})
    return scope, app.session_state.jobs


@pytest.mark.parametrize("source", ["sample", "population", "upload"])
def test_the_recipe_gives_every_result_and_the_bootstrap(source, tmp_path):
    scenario = scenario_with(DRAWN, bootstrap=20, population=source == "population", **{"continue": True})
    upload = None
    if source == "upload":
        np.savetxt(path := tmp_path / "mine.csv", DRAWN.diagram.sem.sample(60), delimiter=",")
        upload = Upload(str(path), dagviz.read_table(path), knowledge=dagviz.Knowledge([("X1", "X2")]))
    scope, jobs = run_recipe(solver_page(scenario, upload))
    for name, slot in SLOTS.items():
        np.testing.assert_array_equal(scope[name].weights, jobs[slot].result.weights, err_msg=name)
    shown = jobs["bootstrap"].result
    assert ((shown.adjacent > 0) & (shown.adjacent < 1)).any()
    for part in ("adjacent", "directed", "undirected"):
        np.testing.assert_array_equal(getattr(scope["shares"], part), getattr(shown, part))


def test_the_recipe_of_a_logistic_model_keeps_the_intercepts():
    scenario = scenario_with(Scenario(family="logistic", n=150), bootstrap=20, intercepts=True)
    scope, jobs = run_recipe(solver_page(scenario))
    np.testing.assert_array_equal(scope["dagma"].weights, jobs["descent-1"].result.weights)
    np.testing.assert_array_equal(scope["shares"].adjacent, jobs["bootstrap"].result.adjacent)


@pytest.mark.parametrize("graph", ["result", "truth"])
def test_the_recipe_gives_the_check_and_the_figure(graph, saved, tmp_path):
    # Default names in another order, which a plain matrix would be matched with by name.
    frame = pd.DataFrame(DRAWN.diagram.sem.sample(60), columns=DRAWN.diagram.names[::-1])
    frame.to_csv(path := tmp_path / "mine.csv", index=False)
    upload = Upload(str(path), dagviz.read_table(path), reference=DRAWN.diagram.sem.weights)
    scenario = scenario_with(DRAWN, bootstrap=20, checked=graph, save="standardized_optimum")
    scope, jobs = run_recipe(solver_page(scenario, upload))
    shown = jobs["model-check"].result
    assert (scope["check"].chi2, scope["check"].df) == (pytest.approx(shown.chi2), shown.df)
    assert (tmp_path / "figure.svg").read_text(encoding="utf-8") == saved["SVG"]
    assert "%" in scope["figure"].svg and "standardized variables" in scope["figure"].caption


def test_continuing_is_in_the_link_and_can_be_switched_off():
    app = solver_page(DRAWN)
    first = settled(app.toggle("solver-continue").set_value(True).run()).session_state
    second = solver_page(parse_link(link_text(first.scenario)))
    weights = [session.jobs["sequel-Raw"].result.weights for session in (first, second.session_state)]
    np.testing.assert_array_equal(*weights)
    assert "After order search" in [heading.value for heading in second.subheader]
    second.toggle("solver-continue").set_value(False).run()
    assert "After order search" not in [heading.value for heading in second.subheader]


def test_the_cpdag_is_saved_with_its_undirected_edges(saved):
    solver_page(scenario_with(Scenario(), **{"save-as": "cpdag"}))
    lines = saved["Save the CPDAG"].splitlines()
    assert lines[0] == "pdag {" and lines[-5:-1] == ["X1 -- X2", "X1 -- X3", "X2 -> X4", "X3 -> X4"]


def stop_at_once(monkeypatch, methods):
    def fit(data, method, *arguments, stop, **options):
        return dagviz.fit(data, method, *arguments, stop=lambda: method in methods, **options)

    monkeypatch.setattr(runs, "fit", fit)


def test_after_stop_the_graph_that_was_found_is_saved(saved, monkeypatch):
    stop_at_once(monkeypatch, ["exact"])
    jobs = solver_page(DRAWN).session_state.jobs
    assert jobs["edge-count-Raw"].result.status == "stopped"
    weights = parse_graph(saved["Save the DAG"].encode(), "").weights
    assert weights.any() and (weights == jobs["descent-0"].result.weights).all()


def test_with_no_graph_yet_nothing_is_offered(saved, monkeypatch):
    stop_at_once(monkeypatch, ["exact", "logll-dagma"])
    app = solver_page(scenario_with(DRAWN, threshold=1.0))
    assert not saved and "no graph to save" in app.info[-1].value
