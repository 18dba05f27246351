"""The Solver page without a browser, run until its jobs have ended."""

from streamlit.testing.v1 import AppTest

from dagviz.models.settings import SOLVER_SECTION
from tests.shared import ROOT

ENDED, OPTIMA = "Where the solver ended, and why", "The best of all graphs"
TAKEAWAY = "Take it away: save the graph, check it, or get the Python"


def unfolded(scenario):
    for name in ("ended", "optima", "functions", "takeaway", "details"):
        scenario = scenario.with_setting(SOLVER_SECTION.of(name), True)
    return scenario


def solver_page(scenario, upload=None, folded=False, **session):
    scenario = scenario if folded else unfolded(scenario)
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=200)
    for name, value in {"scenario": scenario, "upload": upload, **session}.items():
        app.session_state[name] = value
    return settled(app.switch_page("pages/solver.py").run())


def settled(app):
    while True:
        before = dict(app.session_state.jobs)
        assert all(job.finished.wait(200) for job in before.values())
        assert not app.run().exception and not app.error
        if app.session_state.jobs == before:
            return app
