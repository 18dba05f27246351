"""Once an upload's experiments are named, every page honours them, and agrees with the library."""

from dataclasses import replace

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

import dagviz
from dagviz.io.graphs.graph import diagram_of
from dagviz.lessons.route import PAGES
from dagviz.models.scenario import Scenario
from dagviz.models.study import Study, Upload
from dagviz.ui.solver.recipe import recipe
from tests.shared import ROOT
from tests.solver_page import solver_page

pytestmark = pytest.mark.slow
FILE = ROOT / "tests/samples/questions/knockout.csv"
TABLE = dagviz.read_table(FILE)
# The second label, koB, sets the second variable.
SCENARIO = Scenario().with_setting("interventions.set0-1", (1,))


def said_on(page, scenario=SCENARIO, table=TABLE):
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=120)
    app.session_state.scenario, app.session_state.upload = scenario, Upload("knockout.csv", table)
    assert not app.switch_page(f"pages/{page}.py").run().exception
    return words_of(app)


def words_of(app):
    parts = [*app.caption, *app.info, *app.warning, *app.success, *app.error]
    return " ".join(part.value for part in parts).replace("\\", "")


@pytest.mark.parametrize(
    "page", ["start", "data", "penalty", "equivalence", "minimality", "paths", "assumptions", "scale"]
)
def test_a_page_about_one_distribution_says_that_it_uses_only_observation(page):
    assert page in PAGES and "only the 100 rows of observation" in said_on(page)


def test_effects_and_the_model_check_use_all_rows():
    asked = SCENARIO.with_setting("effects.cause", 0).with_setting("effects.outcome", 1)
    assert "puts the effect of A on B at 0.705" in said_on("effects", asked)
    result = dagviz.fit(TABLE, conditions="cond", targets={"koB": ["B"]})
    verdict = dagviz.check_fit(result, TABLE).verdict.replace(
        "the learned graph", "the result “With the experiments”"
    )
    assert verdict in words_of(solver_page(SCENARIO, Upload("knockout.csv", TABLE)))


def test_a_drawn_dag_is_taken_as_it_is_on_request():
    drawn = diagram_of(dagviz.read_graph(FILE.with_name("chain.dagitty")))
    asked = replace(SCENARIO, diagram=drawn).with_setting("paths.graph", "drawn")
    unasked = replace(Scenario(), diagram=drawn).with_setting("paths.graph", "drawn")
    assert "in the class of the graph drawn on Build disagree" in said_on("effects", unasked)
    asked = asked.with_setting("effects.cause", 0).with_setting("effects.outcome", 1)
    assert "the graph drawn on Build puts the effect of A on B at 0.705" in said_on("effects", asked)
    known = said_on("effects", asked.with_setting("effects.known", True))
    assert "If the graph drawn on Build is right, the effect of A on B is 0.705." in known


def test_experiments_alone_still_serve_the_pages_that_can_use_them():
    both = SCENARIO.with_setting("interventions.set0-0", (2,))
    table = replace(TABLE, values=TABLE.values + np.random.default_rng(0).normal(size=TABLE.values.shape))
    assert "your experiments leave 0" in said_on("equivalence", both, table)
    assert "no label was taken as observation" in said_on("interventions", both, table)
    assert "the effect of" in said_on("effects", both, table)


def test_blanks_and_experiments_meet_on_a_page():
    values = np.where(np.random.default_rng(0).random(TABLE.values.shape) < 0.05, np.nan, TABLE.values)
    table = replace(TABLE, values=values, missing="em")
    result = dagviz.fit(table, conditions="cond", targets={"koB": ["B"]})
    asked = SCENARIO.with_setting("effects.cause", 0).with_setting("effects.outcome", 1)
    said = said_on("effects", asked, table)
    assert replace(dagviz.effects(result, table, "A", "B"), advice="").verdict in said
    assert dagviz.posterior(table, conditions="cond", targets={"koB": ["B"]}).effect("A", "B").verdict in said


def test_the_recipe_repeats_both_kinds_of_fit():
    study = Study(SCENARIO, Upload(str(FILE), TABLE))
    fits = {"both": {"standardize": False, "experiments": True}, "seen": {"standardize": False}}
    exec(recipe(study, fits, resampling={"resamples": 3}), scope := {})
    assert repr(scope["both"].graph).endswith("A → B, B → C>") and scope["shares"].directed[0, 1] == 1
    assert scope["seen"].score == dagviz.fit(study.table).score
