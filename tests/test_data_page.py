"""From a file to the data that every page uses, with no edit to the file and at most one click."""

import re

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

import dagviz
from dagviz.io.tables.examples import EXAMPLES
from dagviz.models.study import Study, Upload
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
def opened():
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


def column_choice(app):
    return next(box for box in app.multiselect if box.label == "Columns")


def assert_the_recipe_reads_it(upload):
    exec(recipe(Study(next(iter(SCENARIOS.values())), upload), {}), made := {})
    assert made["table"].names == upload.table.names
    np.testing.assert_array_equal(made["table"].values, upload.table.values)


@pytest.mark.parametrize(
    ("name", "label", "names"),
    [
        ("yes-no.csv", "Use 'smoker'", ("smoker", "stain", "cough")),
        ("totals.csv", "Exclude 'pupils', 'staff'", ("boys", "girls", "men", "women")),
        ("constant-after-drop.csv", "Exclude 'dose'", ("treated", "outcome")),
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
    upload = press(opened(path), "Use 'female'")
    assert upload.table.names == ("pay", "age", "female")
    assert_the_recipe_reads_it(upload)


def test_the_choice_outlasts_a_visit_to_another_view(opened):
    app = opened(SAMPLES / "yes-no.csv")
    upload = press(app, "Use 'smoker'")
    for elsewhere in (True, True, False):
        app.session_state.elsewhere = elsewhere
        app.run()
    assert app.session_state.upload is upload
    assert column_choice(app).value == ["smoker", "stain", "cough"]


def test_a_wide_file_waits_for_a_choice(opened):
    app = opened(SAMPLES / "wide.csv")
    column_choice(app).set_value(["g1", "g500"]).run()
    assert app.session_state.upload.table.names == ("g1", "g500")


def test_the_examples_are_reproduced_by_the_recipe(opened, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    app = opened()
    for example, shape in zip(EXAMPLES, [(442, 11), (178, 13), (150, 4)], strict=True):
        upload = press(app, f"Try real data: {example.name}")
        assert (upload.table.values.shape, tuple(upload.table.categories)) == (shape, example.categories)
        assert_the_recipe_reads_it(upload)


@pytest.mark.parametrize(
    ("file", "click", "p", "categories"),
    [
        ("marks/marks.csv", None, 5, ""),
        ("sachs/sachs.observational.853.txt", None, 11, ""),
        ("sachs/sachs.2005.continuous.txt", None, 11, ""),
        ("sachs/sachs.conditions.csv", None, 11, "condition"),
        ("tetrad/airfoil-self-noise.continuous.txt", None, 6, ""),
        ("tetrad/auto-mpg.data.mixed.max.3.categories.txt", None, 8, ""),
        ("tetrad/cites.cov.txt", None, 7, ""),
        ("tetrad/crx.data.mixed.maximum.14.txt", "Use 'A1'", 11, "A4 A5 A6 A7 A13"),
        ("causal-learn/data_linear_10.txt", None, 20, ""),
    ],
)
def test_every_public_table_is_fitted_as_it_is(opened, file, click, p, categories):
    app = opened(shared_file(f"data/{file}"))
    table = (press(app, click) if click else app.session_state.upload).table
    assert (len(table.names), list(table.categories)) == (p, categories.split())
    assert np.count_nonzero(dagviz.fit(table, effort=0.1, method="order-search").weights) > p / 2


def shown(element):
    return element.value.replace("\\", "")


def test_the_note_on_a_yes_no_column_names_a_list_that_has_it(opened):
    app = opened(SAMPLES / "yes-no.csv")
    (label,) = re.findall("“(.*?)”", shown(app.info[0]))
    assert "smoker" in next(box for box in app.multiselect if box.label == label).options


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
