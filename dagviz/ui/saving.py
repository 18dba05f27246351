"""The part of the heading's menu that saves the scenario, or the model's graph as a picture or a file."""

from functools import partial

import streamlit as st

from dagviz.errors import InputError
from dagviz.figures.drawn_model import model_drawing
from dagviz.figures.exports import EXPORTS
from dagviz.io.graphs.files import FORMATS, graph_text
from dagviz.io.graphs.graph import drawn_graph
from dagviz.io.scenarios import scenario_json
from dagviz.models.diagram import Diagram
from dagviz.models.scenario import Scenario
from dagviz.models.settings import BUILD_FORMAT
from dagviz.ui import controls, show
from dagviz.ui.export import download

_LABELS = {key: entry.label for key, entry in FORMATS.items()}


def render(scenario: Scenario, page: str) -> None:
    st.markdown("**Save** the model with every setting")
    download("Save the scenario", scenario_json(scenario, page), "scenario.json", "application/json")
    st.markdown("**Save** only the graph drawn on Build")
    _pictures(scenario.diagram)
    _graph_file(scenario.diagram)
    st.caption("Every other graph, chart or table has a ↓ that saves it. Point at it to see the ↓.")


def _pictures(diagram: Diagram) -> None:
    drawing = model_drawing(diagram)
    with st.container(horizontal=True, gap="xsmall"):
        download("SVG", partial(EXPORTS["svg"], drawing), "graph.svg", "image/svg+xml")
        download("TikZ", partial(EXPORTS["tex"], drawing), "graph.tex", "application/x-tex")
        download("DOT", partial(graph_text, drawn_graph(diagram), "dot"), "graph.dot", "text/vnd.graphviz")


def _graph_file(diagram: Diagram) -> None:
    with (row := st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall")):
        format = controls.select(BUILD_FORMAT, "Format for another program", _LABELS, width="stretch")
    try:
        text = graph_text(drawn_graph(diagram), format)
    except InputError as error:
        return show.say(str(error), "warn")
    name = f"graph.{FORMATS[format].extension}"
    row.download_button("Download", lambda: text, name, "text/plain", on_click="ignore")
    if format in ("tetrad", "bnlearn"):
        st.caption("This format saves the edges, but not their weights.")
    elif format in ("edges", "matrix"):
        st.caption("This format saves the weights, but no noise variances or positions.")
    if format != "dagitty" and any(role != "latent" for _, role in diagram.roles):
        st.caption("Only DAGitty text saves marks such as exposure and outcome.")
