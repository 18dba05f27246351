"""The Members view of the Equivalence class page draws each graph once, and never shows a stale one."""

from dataclasses import replace

import pytest
from streamlit.testing.v1 import AppTest

from dagviz.models.scenario import Scenario
from dagviz.ui import show, warm_up
from dagviz.ui.equivalence import gallery
from tests.shared import ROOT


@pytest.mark.slow
def test_going_back_to_the_population_draws_nothing_again(monkeypatch):
    drawn, pictures, draw = [], [], gallery.graph_svg
    monkeypatch.setattr(warm_up, "begin", lambda: None)
    monkeypatch.setattr(gallery, "graph_svg", lambda drawing: drawn.append(drawing) or draw(drawing))
    monkeypatch.setattr(show, "picture", lambda key, markup, on_pick: pictures.append(markup))
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=200).switch_page("pages/equivalence.py")

    def visit(scenario):
        drawn.clear()
        pictures.clear()
        app.session_state.scenario = scenario
        assert not app.run().exception and not app.error
        return len(drawn), "".join(pictures)

    start = Scenario()
    on_sample = start.with_setting("equivalence.source", "sample")
    (first, population), (second, sample) = visit(start), visit(on_sample)
    assert first == second == 12 and population != sample
    assert visit(start) == (0, population) and visit(on_sample) == (0, sample)
    assert visit(replace(on_sample, seed=1))[1] != sample
    moved = replace(start.diagram, positions=start.diagram.positions[::-1])
    assert visit(replace(start, diagram=moved))[1] != population
