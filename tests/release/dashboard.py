"""How the release tests reach into the dashboard. This file follows the code; what they pin does not."""

from streamlit.testing.v1 import AppTest

from dagviz.io.scenarios import parse_scenario
from dagviz.ui import controls, warm_up
from tests.shared import ROOT


def open_address(monkeypatch, page, link):
    """The scenario that a link opens, and the value that each control of its page gives."""
    bind, values = controls._bound, {}

    def watched(widget, key, *arguments, **options):
        values[key] = bind(widget, key, *arguments, **options)
        return values[key]

    monkeypatch.setattr(controls, "_bound", watched)
    monkeypatch.setattr(warm_up, "begin", lambda: None)
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=200)
    app.query_params["s"] = link
    app.switch_page(f"pages/{page}.py").run()
    assert app.title and not app.exception and not app.error
    return app.session_state.scenario, values


def open_file(path):
    """The scenario and its page."""
    return parse_scenario(path.read_bytes(), path.name)
