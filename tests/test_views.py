"""Every view, run without a browser, on awkward scenarios and on settings that make no sense."""

import re
from dataclasses import replace

import pytest
from streamlit.testing.v1 import AppTest

import dagviz
from dagviz.models.scenario import Scenario
from dagviz.models.study import Upload
from dagviz.ui import controls, warm_up
from dagviz.ui.shell import PAGES
from tests.awkward import SCENARIOS
from tests.shared import ROOT

SOURCES = "\n".join(
    path.read_text() for folder in ("dagviz/ui", "pages") for path in (ROOT / folder).rglob("*.py")
)
SETTINGS = sorted(
    {"hide", "presenter", "scale.factor0", *re.findall(rf'"((?:{"|".join(PAGES)}|lesson)\.[\w-]+)"', SOURCES)}
)
VIEWS = {}


@pytest.fixture(autouse=True)
def watched_app(monkeypatch):
    """Notes each page's views as it offers them."""
    offer = controls.view
    monkeypatch.setattr(controls, "view", lambda page, views: offer(page, VIEWS.setdefault(page, views)))
    monkeypatch.setattr(warm_up, "begin", lambda: None)


def failures(scenario, upload=None):
    """Visits each view, and lists what failed other than by a plain refusal of the input."""
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=200)
    app.session_state.scenario = scenario.with_setting("experiments.preset", "raw")
    app.session_state.upload = upload
    app.run()
    found = []
    for page in PAGES:
        app.switch_page(f"pages/{page}.py").run()
        for place, view in enumerate(VIEWS.get(page, [""])):
            if place:
                app.button_group(key=f"{page}-view").set_value(view).run()
            assert app.title, f"{page} has no heading"
            messages = [element.value for element in (*app.exception, *app.error)]
            found += [(page, view, text) for text in messages if app.exception or "failed with" in text]
    return found


@pytest.mark.parametrize("name", [name for name in SCENARIOS if name != "100-nodes"])
def test_awkward_scenarios(name):
    assert failures(SCENARIOS[name]) == []


@pytest.mark.parametrize("family", ["linear", "logistic"])
def test_an_upload_with_a_reference_graph_and_knowledge(family):
    sem = dagviz.preset("chain")
    table = dagviz.Table(sem.sample(100), ("<b>x</b>", "a b", "=1"))
    upload = Upload(
        "mine.csv", table, reference=sem.weights, knowledge=dagviz.Knowledge(required=[("=1", "a b")])
    )
    assert failures(Scenario(family=family), upload) == []


@pytest.mark.parametrize("junk", ["7,x 9,9", -3, (99, ("a",))], ids=["text", "number", "list"])
def test_saved_settings_that_no_control_can_take(junk):
    assert len(SETTINGS) > 50
    assert failures(replace(Scenario(), settings=tuple((key, junk) for key in SETTINGS))) == []


def test_a_teachers_link_leaves_controls_out_of_every_view():
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=200)
    for page in PAGES:
        views = [""]
        for view in views:
            hiding = Scenario().with_setting("hide", ["model", "controls", "pages"])
            hiding = hiding.with_setting("experiments.preset", "own").with_setting(f"{page}.view", view)
            app.session_state.scenario = hiding
            (app if page == "start" else app.switch_page(f"pages/{page}.py")).run()
            views += list(VIEWS.get(page, []))[1:] if not view else []
            assert not app.exception and not app.error, (page, view)
            assert [toggle.label for toggle in app.toggle] == ["Present"], (page, view)
            for kind in ("selectbox", "button_group", "number_input", "slider", "multiselect", "page_link"):
                assert not app.get(kind), (page, view, kind)
