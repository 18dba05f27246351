"""What a researcher knows beside the data: a reference graph, and edges that must or cannot be."""

from dataclasses import replace
from typing import Any

import streamlit as st

from dagviz.errors import InputError
from dagviz.figures import panels
from dagviz.figures.style import count
from dagviz.figures.svg import graph_svg
from dagviz.io.graphs import parse_graph
from dagviz.io.knowledge import knowledge_text, parse_knowledge
from dagviz.io.text import decode
from dagviz.models.study import Upload
from dagviz.ui import show, state
from dagviz.ui.files import file_input

_EXAMPLE = """/knowledge
addtemporal
1 cause
2 effect outcome
forbiddirect
outcome effect
requiredirect
cause effect"""


def render() -> None:
    if (upload := state.upload()) is None:
        show.stop("A reference graph and background knowledge go with your own data. Upload a table first.")
    graph, knowledge = st.columns(2, gap="large")
    for column, part in ((graph, _reference), (knowledge, _knowledge)):
        with column:
            try:
                part(state.upload() or upload)
            except InputError as error:
                show.say(f"{error} Nothing was changed.", "error")


def _attach(upload: Upload, slot: str, source: Any, **fields: Any) -> None:
    """Change the upload once for each source, since every change makes the pages compute afresh."""
    if st.session_state.get(f"attached-{slot}") != (source, upload.table):
        st.session_state[f"attached-{slot}"] = source, upload.table
        if any(value is not None or getattr(upload, name) is not None for name, value in fields.items()):
            state.set_upload(replace(upload, **fields))


def _reference(upload: Upload) -> None:
    st.subheader("Reference graph", anchor=False)
    label = "DAGitty, Tetrad, DOT, GML, GraphML, bnlearn, an edge list or an adjacency matrix"
    if (file := file_input("reference-file", label)) is None:
        _attach(upload, "reference", None, reference=None, positions=None)
        show.caption("It is matched to the columns by name, and then stands in for the true graph.")
        return
    graph = state.memo("reference", file, lambda: parse_graph(file.content, file.name))
    flip = graph.is_matrix and st.toggle(
        "Flip: read column → row", key="reference-flip", persist_state="session"
    )
    if flip:
        graph = parse_graph(file.content, file.name, transpose=True)
    weights = graph.aligned(upload.table.names)
    places = graph.positions
    positions = (
        None
        if places is None
        else tuple(tuple(places[graph.names.index(name)]) for name in upload.table.names)
    )
    _attach(upload, "reference", (file, flip), reference=weights, positions=positions)
    edges = count((weights != 0).sum(), "edge")
    show.picture("reference", panels.card(graph_svg(state.drawing(weights != 0)), f"{file.name}: {edges}"))
    if notes := [*graph.notes, *graph.alignment_notes(upload.table.names)]:
        show.caption(" ".join(notes))
    st.button("Remove the graph", on_click=st.session_state.pop, args=("kept-reference-file",))


def _knowledge(upload: Upload) -> None:
    st.subheader("Background knowledge", anchor=False)
    file = file_input("knowledge-file", "A Tetrad knowledge file: tiers, forbidden edges and required edges")
    if file and st.session_state.get("knowledge_from") is not file:
        st.session_state.knowledge_from = file
        st.session_state["knowledge-text"] = decode(file.content)[0]
    text = st.text_area(
        "Or type it", key="knowledge-text", height=230, placeholder=_EXAMPLE, persist_state="session"
    )
    if not text.strip():
        _attach(upload, "knowledge", None, knowledge=None)
        show.caption("No edge may point to an earlier tier. Forbidding A → B leaves B → A allowed.")
        return
    knowledge = parse_knowledge(text.encode())
    constraints = knowledge.constraints(upload.table.names)
    _attach(upload, "knowledge", text, knowledge=knowledge)
    p = len(upload.table.names)
    required, forbidden = (
        count(constraints.required.sum(), "edge"),
        count(p * (p - 1) - constraints.allowed.sum()),
    )
    show.say(f"The Solver page requires {required} and forbids {forbidden}.", "good")
    st.download_button("Save the knowledge", knowledge_text(knowledge), "knowledge.txt", on_click="ignore")
