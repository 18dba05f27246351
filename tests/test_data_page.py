"""From a file to the data that every page uses, with no edit to the file and at most one click."""

import re

import numpy as np
import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

import dagviz
from dagviz.io.tables.examples import EXAMPLES
from dagviz.models.scenario import Scenario
from dagviz.models.study import Study, Upload
from dagviz.ui import show
from dagviz.ui.files import File
from dagviz.ui.solver.recipe import recipe
from tests.awkward import SCENARIOS
from tests.shared import ROOT, shared_file
from tests.test_stata import stata

pytestmark = pytest.mark.slow
SAMPLES = ROOT / "tests/samples/tables"


def upload_view():
    import streamlit as st

    from dagviz.ui.data import uploading

    if not st.session_state.get("elsewhere"):
        uploading.render()


@pytest.fixture
def opened(monkeypatch):
    picture = show.picture

    def clicked(key, markup, on_pick=None):
        if key == "kinds" and (click := st.session_state.pop("click", None)):
            place = re.search(f'aria-label="{click[0]}">.*?data-pick="(\\d+),', markup)[1]
            assert re.search(f'data-pick="{place},{click[1]}"[^>]*(?<!disabled)>', markup)
            on_pick(f"{place},{click[1]}")
        picture(key, markup, on_pick)

    monkeypatch.setattr(show, "picture", clicked)

    def open_with(path=None):
        app = AppTest.from_function(upload_view, default_timeout=60)
        if path:
            app.session_state["kept-table-file"] = File(str(path), path.read_bytes(), "mine")
        assert not app.run().exception
        return app

    return open_with


def press(app, label):
    (button,) = [button for button in app.button if button.label.replace("\\", "").startswith(label)]
    assert not button.click().run().exception
    return app.session_state.upload


def pick(app, column, choice):
    """A click on a column's kind, or with "=" on one of a rank's levels."""
    app.session_state.click = column, choice
    assert not app.run().run().exception
    return None if app.error else app.session_state.upload


def assert_the_recipe_reads_it(upload):
    exec(recipe(Study(next(iter(SCENARIOS.values())), upload), {}), made := {})
    assert made["table"].names == upload.table.names
    np.testing.assert_array_equal(made["table"].values, upload.table.values)


@pytest.mark.parametrize(
    ("name", "label", "names"),
    [
        ("totals.csv", "Leave out 'pupils', 'staff'", ("boys", "girls", "men", "women")),
        ("constant-after-drop.csv", "Leave out 'dose'", ("treated", "outcome")),
    ],
)
def test_the_way_out_is_one_click(opened, name, label, names):
    upload = press(opened(SAMPLES / name), label)
    assert upload.table.names == names
    assert_the_recipe_reads_it(upload)


def test_a_likely_missing_code_is_read_as_missing_in_one_click(opened):
    app = opened(SAMPLES.parent / "questions/missing-code.csv")
    assert "Codes for missing values" in app.warning[0].value
    upload = press(app, "Read -999 as missing")
    assert (len(upload.table.values), upload.reading["missing_codes"]) == (190, [-999])
    assert not app.warning
    assert_the_recipe_reads_it(upload)


def test_a_stata_file_is_taken(opened, tmp_path):
    (path := tmp_path / "survey.dta").write_bytes(stata())
    app = opened(path)  # Its six rows are too few for the categories.
    upload = [pick(app, name, "left out") for name in ("smokes", "region")][-1]
    assert upload.table.names == ("pay", "age", "female")
    assert_the_recipe_reads_it(upload)


def test_the_choice_outlasts_a_visit_to_another_view(opened):
    app = opened(SAMPLES / "yes-no.csv")
    assert app.session_state.upload.table.names == ("smoker", "stain", "cough")
    upload = pick(app, "smoker", "left out")
    for elsewhere in (True, True, False):
        app.session_state.elsewhere = elsewhere
        app.run()
    assert app.session_state.upload is upload
    assert upload.table.names == ("stain", "cough")


def test_a_wide_file_waits_for_a_choice(opened):
    app = opened(SAMPLES / "wide.csv")
    pick(app, "g1", "number")
    app.text_input[0].set_value("G500").run()
    pick(app, "g500", "number")
    assert app.session_state.upload.table.names == ("g1", "g500")


def test_the_examples_are_reproduced_by_the_recipe(opened, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    app = opened()
    for example, shape in zip(EXAMPLES, [(442, 11), (178, 14), (150, 5)], strict=True):
        upload = press(app, f"Try real data: {example.name}")
        assert upload.table.values.shape == shape
        assert upload.table.unordered == (() if example.name == "diabetes" else (example.target,))
        assert_the_recipe_reads_it(upload)


@pytest.mark.parametrize(
    ("file", "p", "conditions", "model"),
    [
        ("marks/marks.csv", 5, "", "linear"),
        ("sachs/sachs.observational.853.txt", 11, "", "linear"),
        ("sachs/sachs.2005.continuous.txt", 11, "", "linear"),
        ("sachs/sachs.conditions.csv", 11, "condition", "linear"),
        ("tetrad/airfoil-self-noise.continuous.txt", 6, "", "linear"),
        ("tetrad/auto-mpg.data.mixed.max.3.categories.txt", 8, "", "mixed"),
        ("tetrad/cites.cov.txt", 7, "", "linear"),
        ("tetrad/crx.data.mixed.maximum.14.txt", 16, "", "mixed"),
        ("causal-learn/data_linear_10.txt", 20, "", "linear"),
    ],
)
def test_every_public_table_is_fitted_as_it_is(opened, file, p, conditions, model):
    upload = opened(shared_file(f"data/{file}")).session_state.upload
    table, family = upload.table, Study(Scenario(), upload).family
    assert (len(table.names), list(table.categories), family.name) == (p, conditions.split(), model)
    assert np.count_nonzero(dagviz.fit(table, "order-search", model, effort=0.1).weights) > p / 2


def test_the_model_follows_from_the_kinds(opened):
    app = opened(SAMPLES.parent / "questions/likert-words.csv")

    def model():
        assert_the_recipe_reads_it(app.session_state.upload)
        return Study(Scenario(), app.session_state.upload).family.name

    order = app.session_state.upload.table.levels["stress"]
    assert model() == "linear" and order[0] == "never" and len(app.session_state.upload.table.ordinal) == 3
    assert pick(app, "stress", f"={order[1]}").table.levels["stress"] == (order[1], order[0], *order[2:])
    assert pick(app, "stress", "category").table.unordered == ("stress",) and model() == "categorical"
    assert list(pick(app, "stress", "condition").table.categories) == ["stress"] and model() == "linear"
    app = opened(SAMPLES.parent / "questions/three-level-cause.csv")
    assert model() == "mixed"
    next(box for box in app.multiselect if box.label == "Adjust for").set_value(["clinic"]).run()
    assert model() == "linear" and app.session_state.upload.table.adjust_for == ("clinic",)


def shown(element):
    return element.value.replace("\\", "")


def test_the_outcome_and_the_warnings_come_first_and_the_reading_options_are_folded(opened):
    app = opened(SAMPLES.parent / "questions/missing-code.csv")
    kinds = [element.type for element in app.main if not hasattr(element, "children")]
    assert kinds[:3] == ["success", "warning", "button"]
    (folded,) = app.expander
    assert not folded.proto.expanded
    assert f"“{folded.multiselect[0].label}” under “{folded.label}”" in shown(app.warning[0])
    assert "Separator" in [box.label for box in folded.selectbox]


def knowledge_view():
    from dagviz.ui.data import background

    background.render()


@pytest.fixture
def knowing():
    app = AppTest.from_function(knowledge_view, default_timeout=60)
    app.session_state.upload = Upload(
        "mine.csv", dagviz.Table(dagviz.preset("diamond").sample(50), tuple("abcd"))
    )
    return app.run()


def tier_boxes(app):
    assert not app.exception
    return [box.value for box in app.multiselect]


def test_tiers_are_chosen_in_boxes_and_the_text_follows(knowing):
    for index, members in enumerate(["a", "bc", "d"]):
        knowing.multiselect[index].set_value(list(members)).run()
    assert knowing.session_state.upload.knowledge == dagviz.Knowledge(tiers=[["a"], ["b", "c"], ["d"]])
    assert "1 a\n2 b c\n3 d" in knowing.text_area[0].value
    assert shown(knowing.success[0]).startswith("Your 3 tiers rule out 5 arrows.")
    knowing.multiselect[0].select("d").run()
    assert tier_boxes(knowing) == [["a", "d"], ["b", "c"], []]
    for index in (0, 1):
        knowing.multiselect[index].set_value([]).run()
    assert (knowing.session_state.upload.knowledge, knowing.text_area[0].value) == (None, "")


def test_the_boxes_follow_the_text_and_keep_the_rest_of_it(knowing):
    knowing.text_area[0].set_value("addtemporal\n1* a b\n2 c\nrequiredirect\na c").run()
    assert tier_boxes(knowing) == [["a", "b"], ["c"], []]
    knowing.multiselect[2].select("d").run()
    expected = dagviz.Knowledge([("a", "c")], [], [["a", "b"], ["c"], ["d"]], [0])
    assert knowing.session_state.upload.knowledge == expected
    assert shown(knowing.success[0]).startswith("Your knowledge rules out 7 arrows, and requires 1.")

    knowing.multiselect[2].select("a").run()
    assert "'a' is in a later tier than 'c'" in knowing.session_state.refusal
    assert tier_boxes(knowing) == [["a", "b"], ["c"], ["d"], []]
    knowing.text_area[0].set_value("addtemporal\n1 a typo").run()
    assert knowing.error and all(box.disabled for box in knowing.multiselect)
    assert knowing.session_state.upload.knowledge == expected
