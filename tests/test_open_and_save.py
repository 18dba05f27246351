"""The heading's menu, the files of a picture, and edits that arrive late."""

from urllib.parse import parse_qs, urlparse

import numpy as np
import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from dagviz.figures.drawing import Drawing
from dagviz.io.graphs.files import parse_graph
from dagviz.io.scenarios import parse_link
from dagviz.models.scenario import Scenario
from dagviz.ui import components, edit_inbox, state, warm_up
from dagviz.ui.export import Offer
from tests.shared import ROOT


def test_a_link_holds_the_senders_answer_only_if_asked_to(monkeypatch):
    monkeypatch.setattr(warm_up, "begin", lambda: None)
    question = Scenario().with_setting("lesson.id", "order").with_setting("lesson.variant", 3)
    answered = question.with_setting("lesson.answer", "a").with_setting("lesson.shown", True)
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=200)
    app.session_state.scenario = answered
    app.switch_page("pages/glossary.py").run()

    def linked():
        app.session_state.share = True
        return parse_link(parse_qs(urlparse(app.run().code[0].value).query)["s"][0])

    assert linked() == question
    app.checkbox(key="share-answer").check()
    assert linked() == answered


def test_the_menu_leads_to_the_upload_of_a_table(monkeypatch):
    monkeypatch.setattr(warm_up, "begin", lambda: None)
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=200)
    app.session_state.share = True
    app.switch_page("pages/glossary.py").run()
    next(button for button in app.button if button.label == "Open a table of data").click().run()
    assert app.title[0].value == "Data" and app.session_state.scenario.setting("data.view") == "upload"


def files_of(graph):
    return Offer(Drawing(np.array(graph), ("a", "b", "c"), ((0, 0), (1, 0), (0, 1)))).graph_files


@pytest.mark.parametrize(
    "graph", [[[0, 0.5, 0], [0, 0, -2], [0, 0, 0]], np.array([[0, 1, 0], [1, 0, 1], [0, 1, 0]], bool)]
)
def test_a_pictures_dot_file_reads_back_as_its_graph(graph):
    read = parse_graph(files_of(graph)["dot"].encode(), "graph.dot", dag=False)
    assert read.names == ("a", "b", "c")
    assert np.array_equal(read.weights if read.weighted else read.pattern, graph)


def test_a_cycle_is_saved_only_as_a_picture():
    assert list(files_of([[0, 0.5, 0], [0.5, 0, 0], [0, 0, 0]])) == ["svg", "tex", "html"]


def test_a_late_edit_counts_once_and_its_refusal_is_shown():
    edits = [("add_node", []), ("rename_node", ["X1", "X2"])]
    numbered = [{"number": n, "kind": kind, "values": values} for n, (kind, values) in enumerate(edits, 1)]
    try:
        for _ in range(2):
            edit_inbox.receive_late({"sender": "tab", "edits": numbered})
        assert state.scenario().diagram.names == ("X1", "X2", "X3", "X4", "X5")
        assert "last edit on the Build page was not made" in st.session_state.refusal
    finally:
        st.session_state.clear()


def test_a_trigger_whose_component_has_left_the_page_is_dropped(monkeypatch):
    given, received = {}, []
    monkeypatch.setattr(st.components.v2, "component", lambda *_, **__: given.update)
    components.mount("build/editor", "editor", {}, edits=received.append)
    try:
        st.session_state.editor = {"edits": "in time"}
        given["on_edits_change"]()
    finally:
        st.session_state.clear()
    given["on_edits_change"]()
    assert received == ["in time"]
