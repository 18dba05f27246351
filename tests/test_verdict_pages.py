"""What the pages themselves say, run without a browser."""

import html
import re

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

import dagviz
from dagviz.models.diagram import Diagram
from dagviz.models.scenario import Scenario
from dagviz.models.study import Upload
from dagviz.ui import show, warm_up
from dagviz.ui.solver import runs
from dagviz.words import count, number
from tests.blanks import where_high
from tests.shared import ROOT, shared_file
from tests.solver_page import unfolded

pytestmark = pytest.mark.slow

CHAIN = dagviz.preset("chain")
BARRED = Upload(
    "chain.csv",
    dagviz.Table(CHAIN.sample(2000), CHAIN.names),
    reference=CHAIN.weights,
    knowledge=dagviz.Knowledge(forbidden=[("X1", "X2"), ("X2", "X1")]),
)


@pytest.fixture
def words(monkeypatch):
    """Gives all that a page says: its alerts, captions and pictures."""
    pictures = []
    monkeypatch.setattr(warm_up, "begin", lambda: None)
    monkeypatch.setattr(show, "picture", lambda key, markup, *_, **__: pictures.append(html.unescape(markup)))
    monkeypatch.setattr(
        runs,
        "finish_soon",
        lambda sides: all(job.finished.wait(100) for job in runs.running(sides)),
    )

    def read(page, view=None, upload=None, scenario=None):
        app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=200)
        app.session_state.scenario = unfolded(scenario or Scenario()).with_setting(f"{page}.view", view)
        app.session_state.upload = upload
        app.run()
        pictures.clear()
        app.switch_page(f"pages/{page}.py").run()
        assert not app.exception and not app.error
        said = [element.value for element in (*app.success, *app.info, *app.warning, *app.caption)]
        return " ".join(said + pictures).replace("\\", "")

    return read


def test_knowledge_that_bars_a_reference_edge_is_named_as_the_cause(words):
    clash = "Your knowledge rules out the reference graph: it forbids X1 → X2."
    optima = words("solver", upload=BARRED).split("Score ")
    assert clash in optima[-2] and "stuck" not in optima[-2]
    methods = words("scale", "grid", BARRED)
    wrong = np.array(re.findall(r", (\d+) then (\d+)", methods), int)
    assert clash in methods and wrong.shape == (5, 2) and wrong.all()


def test_faithfulness_tests_an_upload_against_its_reference(words):
    assert "contradicts 0 of the reference graph's 1 " in words("minimality", "faithfulness", BARRED)
    wrong = Upload("chain.csv", BARRED.table, reference=dagviz.preset("collider").weights)
    assert "contradicts 1 of the reference graph's 1 " in words("minimality", "faithfulness", wrong)


@pytest.mark.parametrize("page", ["equivalence", "minimality", "solver"])
def test_each_page_that_counts_the_edges_of_the_marks_data_names_both_rules(words, page):
    marks = Upload("marks.csv", dagviz.read_table(shared_file("data/marks/marks.csv")))
    said = words(page, upload=marks)
    assert "find 4 edges" in said and "Scale invariance find 5." in said


def test_a_faithful_model_with_a_weak_edge_is_told_that_its_sample_can_miss(words):
    weak = Scenario(Diagram.of(dagviz.LinearSEM(CHAIN.weights * [1, 0.02, 1], np.ones(3))), n=100)
    faithfulness = words("minimality", "faithfulness", scenario=weak)
    assert (
        "The population is faithful" in faithfulness
        and "a sample of this size can miss the MEC" in faithfulness
    )
    tested = weak.with_setting("equivalence.source", "sample").with_setting("equivalence.zeros", "fisher")
    comparison = words("minimality", scenario=tested)
    assert "On the sample, the true graph is not minimal" in comparison
    assert "On the population, the minimal members are exactly" in comparison
    assert "λ and δ are too large. Even with endless data" in words("solver", scenario=weak)
    assert "the penalty removes X1 → X2" in words("consistency", scenario=weak)
    assert "the penalty removes X1 → X2" in words("penalty", "scoreboard", scenario=weak)


@pytest.mark.parametrize("seed", range(12))
def test_the_class_is_one_size_on_every_page_and_its_effects_are_those_of_its_members(words, seed):
    sem = dagviz.random_sem(5, 1.2, seed=seed)
    scenario, members = Scenario(Diagram.of(sem)), list(dagviz.markov_class(sem))
    cause, outcome = np.argwhere(sem.weights)[seed % 3].tolist()
    scenario = scenario.with_setting("effects.cause", cause).with_setting("effects.outcome", outcome)
    size, population = count(len(members), "DAG"), dagviz.Covariance(sem.covariance())
    assert f"holds {size}" in words("minimality", "mec", scenario=scenario)
    assert f"observation leaves {size}" in words("interventions", scenario=scenario)
    assert f"class's {size}, only the true graph" in words("assumptions", "equal", scenario=scenario)
    said = words("effects", scenario=scenario)
    totals = [np.linalg.inv(np.eye(5) - population.regress(dag)[0])[cause, outcome] for dag in members]
    assert f"Effect {number(round(totals[0], 9))}: the truth" in said
    assert (f" of {size};" in said) == (len(members) > 1)
    assert all(f"<td>{number(round(total, 9))}" in said for total in totals)


def test_the_pages_allow_for_blanks_that_depend_on_another_column(words):
    sem = dagviz.preset("chain")
    table = dagviz.Table(where_high(sem.sample(400), 0, [1]), sem.names, missing="em")
    upload = Upload("gaps.csv", table, reference=sem.weights)
    assert "the test uses only the complete rows" in words("assumptions", "shape", upload)
    assert "Sample: " in words("paths", upload=upload)


def test_directlingam_is_named_beside_what_it_found(words):
    scenario = Scenario().with_setting("data.noise", "uniform").with_setting("assumptions.lingam", True)
    assert "DirectLiNGAM found the true DAG." in words("assumptions", "shape", scenario=scenario)
