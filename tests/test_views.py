"""Every view, run without a browser, on awkward scenarios and on settings that make no sense."""

import re
from dataclasses import replace

import pytest
from streamlit.testing.v1 import AppTest

import dagviz
from dagviz.lessons.route import PAGES
from dagviz.models.scenario import Scenario
from dagviz.models.settings import DECLARED
from dagviz.models.study import Upload
from dagviz.ui import components, controls, warm_up
from tests.awkward import SCENARIOS
from tests.shared import ROOT

SETTINGS = sorted(setting.of(0, 0).key for setting in DECLARED.values())
pytestmark = pytest.mark.slow
VIEWS, DRAWN = {}, []


@pytest.fixture(autouse=True)
def watched_app(monkeypatch):
    """Notes each page's views as it offers them, and what its components are given."""
    offer, mount = controls.view, components.mount

    def noted(name, key, data, **handlers):
        DRAWN.extend(
            [data.get("markup", data)]
            * (key not in ("address", "draft-memory", "into-view", "penalty-sliders", "terms"))
        )
        mount(name, key, data, **handlers)

    def offered(setting, views):
        return offer(setting, VIEWS.setdefault(setting.key.removesuffix(".view"), views))

    monkeypatch.setattr(components, "mount", noted)
    monkeypatch.setattr(controls, "view", offered)
    monkeypatch.setattr(warm_up, "begin", lambda: None)


def shown(scenario, upload=None):
    """For each view, what it drew, or else the sentences that it gave in place of a figure."""
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=200)
    app.session_state.scenario = scenario.with_setting("experiments.preset", "raw")
    app.session_state.upload = upload
    app.run()
    found = {}
    for page in PAGES:
        for place, view in enumerate(views := [None]):
            DRAWN.clear()
            if place:
                app.button_group(key=f"{page}-view").set_value(view).run()
            else:
                app.switch_page(f"pages/{page}.py").run()
                view, *others = VIEWS.get(page, [""])
                views += others if any(row.key == f"{page}-view" for row in app.button_group) else []
            said = [element.value for element in (*app.error, *app.warning, *app.info)]
            assert app.title and not app.exception and "failed with" not in str(said), (page, view, said)
            found[page, view] = str(DRAWN or app.get("plotly_chart") or "") or " ".join(said)
            found[page, view] += " ".join(term.value for term in app.subheader if page == "glossary")
            assert found[page, view] or view in ("upload", "background") or page == "course", (
                f"{page} shows nothing in {view}"
            )
    return found


def drawn_nodes(text):
    return set(re.findall(r'<g class="node"><title>(.*?)</title>', text))


@pytest.mark.parametrize("name", [name for name in SCENARIOS if name != "100-nodes"])
def test_awkward_scenarios(name):
    views, names = shown(SCENARIOS[name]), set(SCENARIOS[name].diagram.names)
    assert drawn_nodes(views["build", "draw"]) == drawn_nodes(views["minimality", "mec"]) == names
    refusal = {"n-below-p": "too few", "huge-weights": "singular"}.get(name)
    scale = next(text for (page, _), text in views.items() if page == "scale")
    assert refusal in scale if refusal else drawn_nodes(scale) == names


@pytest.mark.parametrize("family", ["linear", "logistic"])
def test_an_upload_with_a_reference_graph_and_knowledge(family):
    sem = dagviz.preset("chain")
    table = dagviz.Table(sem.sample(100), ("<b>x</b>", "a b", "=1"))
    upload = Upload(
        "mine.csv", table, reference=sem.weights, knowledge=dagviz.Knowledge(required=[("=1", "a b")])
    )
    views = shown(Scenario(family=family), upload)
    for view in (("start", ""), ("minimality", "mec"), ("scale", "grid")):
        assert drawn_nodes(views[view]) == {"&lt;b&gt;x&lt;/b&gt;", "a b", "=1"}


@pytest.mark.parametrize("junk", ["7,x 9,9", -3, (99, ("a",))], ids=["text", "number", "list"])
def test_saved_settings_that_no_control_can_take(junk):
    assert len(SETTINGS) > 50
    views = shown(replace(Scenario(), settings=tuple((key, junk) for key in SETTINGS)))
    assert "21 models" in views["penalty", "scoreboard"] and "Global optimum" in views["scale", "grid"]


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
