"""What a researcher knows beside the data: a reference graph, and edges that must or cannot be."""

from collections.abc import Iterator
from contextlib import contextmanager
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
from dagviz.ui.data import tiers
from dagviz.ui.files import file_input
from dagviz.words import count

_TEXT = "knowledge-text"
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
        show.stop(
            "A reference graph and background knowledge go with your own data. Upload a table first, in "
            "the Upload view."
        )
    graph, knowledge = st.columns(2, gap="large")
    for column, part in ((graph, _reference), (knowledge, _knowledge)):
        with column, _refusing():
            part(state.upload() or upload)


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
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
    label = (
        "A graph file: DAGitty, Tetrad, DOT, GML, GraphML, bnlearn, BIF, an edge list or an adjacency matrix"
    )
    if (file := file_input("reference-file", label)) is None:
        _keep(upload, replace(kept(), graph=None))
        show.caption(
            "A reference graph is one that you believe, from theory or from earlier studies. The other "
            "pages compare their results with it, in place of the true graph. Its nodes must have the "
            "names of your columns. It may have undirected edges, or a cycle."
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
    tier_boxes, outcome = st.container(), st.container()
    file = file_input(
        "knowledge-file",
        "Or upload a Tetrad knowledge file, or a from,to list of forbidden or required edges",
    )
    with outcome, _refusing():
        if file and st.session_state.get("knowledge_from") is not file:
            st.session_state.knowledge_from = file
            st.session_state[_TEXT] = decode(file.content)[0]
    text = st.text_area(
        "The same knowledge as Tetrad text, which you can edit",
        key=_TEXT,
        height=230,
        placeholder=_EXAMPLE,
        persist_state="session",
        help="Under addtemporal, each line is a tier. Under forbiddirect and requiredirect, each line is an "
        "arrow: its cause, then its effect. Forbidding A → B leaves B → A allowed.",
    )
    applied = False
    with outcome, _refusing():
        applied = _apply(upload, text)
    with tier_boxes:
        # Text that is not in force yet must not be overwritten from here.
        tiers.render(kept().knowledge or Knowledge(), upload.table.names, _write, disabled=not applied)
    if applied and (knowledge := kept().knowledge):
        # Made at the click: the browser fetches a ready file at once, and the next edit may have removed it.
        st.download_button(
            "Save the knowledge", lambda: knowledge_text(knowledge), "knowledge.txt", on_click="ignore"
        )


def _write(knowledge: Knowledge) -> None:
    """The text is the one record of the knowledge, so the tiers' boxes cannot fall out of step with it."""
    st.session_state[_TEXT] = knowledge_text(knowledge) if knowledge.names else ""


def _apply(upload: Upload, text: str) -> bool:
    """Whether the text is now the knowledge in force."""
    if not text.strip():
        _keep(upload, replace(kept(), knowledge=None))
        return True
    if is_edge_list(text):
        _offer_edges(text)
        return False
    knowledge = parse_knowledge(text.encode())
    background = replace(kept(), knowledge=knowledge)
    if knowledge != kept().knowledge and (misfit := background.knowledge_misfit(upload)):
        raise InputError(misfit)
    if in_force := _keep(upload, background).knowledge:
        binds = in_force.constraints(names := upload.table.names).binding
        show.say(tiers.summary(in_force, names), "good" if binds else "warn")
    for warning in background.knowledge_warnings(upload):
        show.say(warning, "warn")
    return True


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
                args=({_TEXT: written},),
            )
