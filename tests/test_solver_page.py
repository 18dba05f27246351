"""The Solver page's first screen: its family, its verdict, its refusals, and what stays folded."""

import pytest

import dagviz
from dagviz.models.diagram import Diagram, preset_diagram
from dagviz.models.scenario import Scenario
from dagviz.models.study import Upload
from dagviz.ui import export, warm_up
from tests.solver_page import settled, solver_page

pytestmark = pytest.mark.slow

COLLIDER = Scenario(preset_diagram("collider"))


@pytest.fixture(autouse=True)
def mounted(monkeypatch):
    """The data of each component that offers to save."""
    found = {}
    monkeypatch.setattr(warm_up, "begin", lambda: None)
    monkeypatch.setattr(export, "mount", lambda name, key, data, *_, **__: found.update({key: data}))
    return found


def verdict_of(app):
    return " ".join(each.value for each in (*app.success, *app.info, *app.warning)).replace("\\", "")


def distances(app, *slots):
    truth = dagviz.cpdag(app.session_state.scenario.diagram.sem.weights)
    return [dagviz.shd(app.session_state.jobs[slot].result.cpdag, truth) for slot in slots]


def test_the_verdict_counts_each_sides_wrong_pairs_and_those_of_the_optimum():
    app = solver_page(COLLIDER, folded=True)
    raw, standardized, best = distances(app, "descent-0", "descent-1", "edge-count-Raw")
    assert raw == best == 0 < standardized
    assert verdict_of(app) == (
        "LOGLL-DAGMA got every pair of variables right on raw data, "
        f"and {standardized} wrong on standardized "
        "data. The best of all graphs, at a fixed price for each edge, has every pair of variables right."
    )
    settled(app.toggle("solver-continue").set_value(True).run())
    assert "Order search then got every pair of variables right, both on raw" in verdict_of(app)
    assert app.success


def test_with_no_truth_the_verdict_compares_the_two_sides():
    upload = Upload("a.csv", dagviz.Table(COLLIDER.diagram.sem.sample(1000), ("a", "b", "c")))
    app = solver_page(Scenario(), upload, folded=True)
    apart = dagviz.shd(*(app.session_state.jobs[f"descent-{side}"].result.cpdag for side in (0, 1)))
    assert apart and f"the two graphs differ in {apart} pair" in verdict_of(app)
    assert "Does the graph fit?" in [heading.value for heading in app.subheader]


def test_a_folded_section_is_neither_computed_nor_sent(mounted):
    app = solver_page(COLLIDER, folded=True)
    assert set(mounted) == {"player"} and not app.subheader
    assert not [slot for slot in app.session_state.jobs if slot.startswith("quasi-mcp")]
    frames = [frame for side in mounted["player"]["sides"] for frame in side["frames"]]
    assert min(abs(float(weight)) for frame in frames for weight in frame["weights"].split()) >= 0.002


def test_the_family_is_chosen_here_and_brings_its_formula():
    app = solver_page(Scenario(n=100), folded=True)
    assert "r_j" in app.latex[0].value
    settled(app.selectbox("family").set_value("logistic").run())
    assert "e^{z_j}" in app.latex[0].value and "with ℓ1" in verdict_of(app)


def test_a_refused_fit_says_why_and_shows_no_player(mounted):
    scenario = Scenario(Diagram.of(dagviz.random_sem(14, 1)), "neural", n=50)
    app = solver_page(scenario.with_setting("solver.method", "basis"), folded=True)
    assert "at most 12 variables, and there are 14" in verdict_of(app)
    mounted.clear()
    assert not app.run().exception and "player" not in mounted
