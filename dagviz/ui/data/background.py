"""What a researcher knows beside the data: a reference graph, and edges that must or cannot be."""

from dataclasses import replace

import streamlit as st

from dagviz.errors import InputError
from dagviz.figures import panels
from dagviz.figures.svg import graph_svg
from dagviz.graphs.knowledge import Knowledge
from dagviz.io.background import Background
from dagviz.io.graphs.files import parse_graph
from dagviz.io.knowledge import is_edge_list, knowledge_text, parse_knowledge
from dagviz.io.text import decode
from dagviz.models.study import Upload
from dagviz.ui import show, state
from dagviz.ui.files import file_input
from dagviz.words import count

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


def kept() -> Background:
    """It outlives the upload, which every choice of columns replaces."""
    return st.session_state.setdefault("background", Background())


def _keep(upload: Upload, background: Background) -> Upload:
    """Only a change replaces the upload, since that makes the pages compute afresh."""
    if background.graph is not kept().graph or background.knowledge != kept().knowledge:
        upload = background.attached_to(upload)
        st.session_state.background = background
        state.set_upload(upload)
    return upload


def _reference(upload: Upload) -> None:
    st.subheader("Reference graph", anchor=False)
    label = "DAGitty, Tetrad, DOT, GML, GraphML, bnlearn, an edge list or an adjacency matrix"
    if (file := file_input("reference-file", label)) is None:
        _keep(upload, replace(kept(), graph=None))
        show.caption(
            "It is matched to the columns by name, and then stands in for the true graph. "
            "It may be a CPDAG, or have a cycle."
        )
        return
    graph = state.memo("reference", file, lambda: parse_graph(file.content, file.name, dag=False))
    if graph.is_matrix and st.toggle(
        "Flip: read column → row", key="reference-flip", persist_state="session"
    ):
        graph = state.memo(
            "flipped", file, lambda: parse_graph(file.content, file.name, transpose=True, dag=False)
        )
    background = replace(kept(), graph=graph)
    if graph is not kept().graph and (misfit := background.graph_misfit(upload)):
        raise InputError(misfit)
    if reference := _keep(upload, background).given:
        joined = reference.graph.marks != 0
        title = f"{file.name}: {count(joined.sum() // 2, 'adjacent pair' if reference.fault else 'edge')}"
        drawn = joined if reference.fault else reference.graph.pattern
        show.picture("reference", panels.card(graph_svg(state.drawing(drawn)), title))
        for note in reference.notes:
            show.say(note)
    if graph.notes:
        show.caption(" ".join(graph.notes))
    for warning in background.graph_warnings(upload):
        show.say(warning, "warn")
    st.button("Remove the graph", on_click=st.session_state.pop, args=("kept-reference-file",))


def _knowledge(upload: Upload) -> None:
    st.subheader("Background knowledge", anchor=False)
    file = file_input(
        "knowledge-file", "A Tetrad knowledge file, or a from,to list of forbidden or required edges"
    )
    if file and st.session_state.get("knowledge_from") is not file:
        st.session_state.knowledge_from = file
        st.session_state["knowledge-text"] = decode(file.content)[0]
    text = st.text_area(
        "Or type it", key="knowledge-text", height=230, placeholder=_EXAMPLE, persist_state="session"
    )
    if not text.strip():
        _keep(upload, replace(kept(), knowledge=None))
        show.caption("No edge may point to an earlier tier. Forbidding A → B leaves B → A allowed.")
        return
    if is_edge_list(text):
        return _offer_edges(text)
    knowledge = parse_knowledge(text.encode())
    background = replace(kept(), knowledge=knowledge)
    if knowledge != kept().knowledge and (misfit := background.knowledge_misfit(upload)):
        raise InputError(misfit)
    if applied := _keep(upload, background).knowledge:
        constraints, p = applied.constraints(upload.table.names), len(upload.table.names)
        required = count(constraints.required.sum(), "edge")
        forbidden = count(p * (p - 1) - constraints.allowed.sum())
        show.say(f"The Solver page requires {required} and forbids {forbidden}.", "good")
    for warning in background.knowledge_warnings(upload):
        show.say(warning, "warn")
    st.download_button("Save the knowledge", knowledge_text(knowledge), "knowledge.txt", on_click="ignore")


def _offer_edges(text: str) -> None:
    """A from,to list does not say what its edges are. One click does, and adds them to what is known."""
    listed, known = parse_knowledge(text.encode(), "forbidden").forbidden, kept().knowledge
    rest = " They will join the knowledge that you gave before." if known is not None else ""
    show.say(f"This is a list of {count(len(listed), 'edge')}. Are they forbidden or required?{rest}")
    with st.container(horizontal=True):
        for label, kind in (("Forbid these edges", "forbidden"), ("Require these edges", "required")):
            try:
                joined = (known or Knowledge()).with_edges_of(parse_knowledge(text.encode(), kind))
                written, obstacle = knowledge_text(joined), None
            except InputError as error:
                written, obstacle = text, show.literal(str(error))
            st.button(
                label,
                key=f"edges-{kind}",
                disabled=obstacle is not None,
                help=obstacle,
                on_click=st.session_state.update,
                args=({"knowledge-text": written},),
            )
