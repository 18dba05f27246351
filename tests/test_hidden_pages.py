"""With a hidden variable, every page speaks of what is observed, or says what it assumes."""

from dataclasses import replace

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

import dagviz
from dagviz.io.background import Background
from dagviz.lessons.quotes import Quotes
from dagviz.models.diagram import Diagram, preset_diagram
from dagviz.models.edits import set_hidden
from dagviz.models.scenario import Scenario
from dagviz.models.study import Study, Upload
from dagviz.ui.solver.recipe import recipe
from dagviz.verdicts.hidden_sentences import cost_of_ignoring
from tests.shared import ROOT
from tests.test_views import DRAWN, shown, watched_app  # noqa: F401

QUESTIONS = ROOT / "tests/samples/questions"
INSTRUMENT = Scenario(preset_diagram("instrument"))


def words_of(page, scenario, upload=None):
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=200)
    app.session_state.scenario, app.session_state.upload = scenario, upload
    DRAWN.clear()
    app.switch_page(f"pages/{page}.py").run()
    assert not app.exception and not app.error, app.error[0].value
    said = " ".join(each.value for each in (*app.warning, *app.info, *app.success, *app.caption))
    return said.replace("\\", "") + str(DRAWN)


def test_hiding_a_variable_only_takes_its_column_away():
    whole = Scenario(Diagram.of(dagviz.random_sem(7, 1.5)))
    study = Study(replace(whole, diagram=set_hidden(set_hidden(whole.diagram, "X2", True), "X5", True)))
    kept = [0, 2, 3, 5, 6]
    assert study.names == ("X1", "X3", "X4", "X6", "X7") and study.key != Study(whole).key
    assert np.array_equal(study.table.values, Study(whole).table.values[:, kept])
    true, seen = (np.linalg.inv(np.eye(len(sem.names)) - sem.weights) for sem in (study.full, study.drawn))
    assert seen == pytest.approx(true[np.ix_(kept, kept)])
    scope = {}
    exec(recipe(study, {}, on_population=True), scope)
    assert np.array_equal(scope["table"].values, study.table.values)
    assert scope["population"].matrix == pytest.approx(study.population.matrix)


def test_a_hidden_mediator_leaves_a_plain_model():
    study = Study(Scenario(set_hidden(preset_diagram("ice-cream"), "bathers", True)))
    assert not study.confounded and study.sem.covariance() == pytest.approx(study.population.matrix)


def test_the_cost_of_ignoring_a_hidden_cause_names_a_false_edge_and_a_biased_weight():
    # Tutoring has the variance 3, of which drive gives 1, so the slope is 0.5 + 1/3.
    cost = cost_of_ignoring(Study(INSTRUMENT))
    assert "false edge between lottery and grade" in cost and "weight 0.83, where the truth is 0.5" in cost


def test_a_lesson_quotes_only_what_holds_with_a_hidden_cause():
    quotes = Quotes(INSTRUMENT)
    assert (
        quotes.value("effects", ("tutoring", "grade"))
        == quotes.value("effect", ("tutoring", "grade"))
        == "0.5"
    )
    assert quotes.value("separated", ("lottery", "grade", "tutoring")) == "d-connected"
    for name, variables in (("mec", ()), ("slope", ("drive", "grade"))):
        with pytest.raises(dagviz.InputError, match="hid"):
            quotes.value(name, variables)


@pytest.mark.slow
@pytest.mark.parametrize("family", ["linear", "logistic"])
def test_no_view_draws_a_hidden_variable_as_data(family):
    views = shown(replace(INSTRUMENT, family=family, n=300))
    with_drive = {page for (page, _), text in views.items() if "<title>drive" in text}
    assert with_drive == {"start", "paths", "effects", "hidden"}


@pytest.mark.slow
@pytest.mark.parametrize("page", ["equivalence", "interventions", "sure"])
def test_a_page_that_assumes_no_hidden_cause_says_so(page):
    assert "this page assumes no hidden common cause" in words_of(page, INSTRUMENT)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("example", "page", "phrases"),
    [
        ("front-door", "effects", ["is 0.4.", "this uses the front door", "The true effect is 0.4"]),
        ("m-bias", "effects", ["Do not adjust for travel", "<td>0.105</td>"]),
        ("m-bias", "paths", ["exercise ← wealth → travel ← friends → mood", "travel is a collider"]),
        ("proven-hidden", "hidden", ["prove a hidden cause behind cough ↔ fever", "2 false edges"]),
        ("admissions", "hidden", ["Nothing is hidden", "rule out a hidden cause behind score → grant"]),
    ],
)
def test_each_example_shows_its_point(example, page, phrases):
    said = words_of(page, Scenario(preset_diagram(example)))
    assert not [phrase for phrase in phrases if phrase not in said]


def front_door_upload(text):
    upload = Upload("frontdoor.csv", dagviz.read_table(QUESTIONS / "frontdoor.csv"))
    return Background(text and dagviz.read_graph(text)).attached_to(upload)


@pytest.mark.slow
def test_an_upload_takes_a_diagram_with_hidden_causes_in_every_form(tmp_path):
    two_headed = tmp_path / "two-headed.dagitty"
    two_headed.write_text(
        "dag { tutoring [exposure] grade [outcome] tutoring -> practice -> grade; tutoring <-> grade }"
    )
    for path, source in ((QUESTIONS / "frontdoor.dagitty", "truth"), (two_headed, "truth"), (None, "drawn")):
        scenario = Scenario(preset_diagram("front-door")).with_setting("paths.graph", source)
        scenario = scenario.with_setting("effects.cause", 0).with_setting("effects.outcome", 2)
        assert "is 0.384. Its 95% interval" in words_of("effects", scenario, front_door_upload(path))
    assert "tutoring ↔ grade" in words_of("paths", Scenario(), front_door_upload(two_headed))


@pytest.mark.slow
def test_a_pag_as_the_reference_breaks_no_view(tmp_path):
    (path := tmp_path / "pag.dagitty").write_text("pag { tutoring @-@ practice; practice @-@ grade }")
    views = shown(Scenario().with_setting("paths.graph", "truth"), front_door_upload(path))
    assert (
        "One MAG of the reference graph" in views["paths", ""] and "a PAG with 3 edges" in views["hidden", ""]
    )
