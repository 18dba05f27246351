"""The model as DAGitty text beside its drawing, and graph files in and out."""

from dataclasses import dataclass, replace

import streamlit as st

from dagviz.errors import InputError
from dagviz.io.graphs.files import FORMATS, MAX_MEGABYTES, Graph, graph_text, parse_graph
from dagviz.io.graphs.graph import diagram_of, drawn_graph
from dagviz.models.diagram import Diagram
from dagviz.models.settings import BUILD_FORMAT
from dagviz.ui import controls, show, state
from dagviz.ui.files import File

_PANE, _FILE, _FLIP = "graph-text", "graph-file", "graph-flip"
_LABELS = {key: entry.label for key, entry in FORMATS.items()}
_HEIGHT, _HEIGHT_WITH_MESSAGE = 385, 270


@dataclass(frozen=True)
class _Outcome:
    """What came of the last text or file. It is shown until the drawing changes."""

    diagram: Diagram
    typed: str | None = None
    matrix: File | None = None
    flipped: bool = False
    message: str = ""
    refused: bool = False


def _outcome() -> _Outcome:
    diagram, last = state.scenario().diagram, st.session_state.get("graph_outcome")
    return last if last and last.diagram == diagram else _Outcome(diagram)


def _adopt(graph: Graph) -> Diagram:
    diagram = diagram_of(graph)
    state.set_scenario(replace(state.scenario(), diagram=diagram))
    return diagram


def _apply_text() -> None:
    text = st.session_state[_PANE]
    try:
        graph = parse_graph((text.rstrip() or "dag {}").encode(errors="replace"), "", format="dagitty")
        outcome = _Outcome(_adopt(graph), text, message=" ".join(graph.notes))
    except InputError as error:
        outcome = _Outcome(
            state.scenario().diagram, text, message=f"{error} Your model was not changed.", refused=True
        )
    st.session_state.graph_outcome = outcome


def _open(file: File, flipped: bool = False) -> None:
    try:
        graph = parse_graph(file.content, file.name, transpose=flipped)
        message = " ".join([f"Opened {file.name}.", *graph.notes])
        outcome = _Outcome(_adopt(graph), None, file if graph.is_matrix else None, flipped, message)
    except InputError as error:
        outcome = replace(
            _outcome(), message=f"{file.name}: {error} Your model was not changed.", refused=True
        )
    st.session_state.graph_outcome = outcome


def _receive_file() -> None:
    if file := st.session_state[_FILE]:
        _open(File(file.name, file.getvalue()))
        st.session_state["open-graph"] = False


def files() -> None:
    """For the page's row of controls."""
    opening = st.popover("Open graph", icon=":material/folder_open:", key="open-graph", on_change="rerun")
    if opening.open:
        opening.file_uploader(
            "DAGitty, Tetrad, DOT, GML, GraphML, bnlearn, an edge list or an adjacency matrix. "
            "Undo brings your model back.",
            key=_FILE,
            on_change=_receive_file,
            max_upload_size=MAX_MEGABYTES,
            width=420,
        )
    saving = st.popover("Save graph", icon=":material/download:", key="save-graph", on_change="rerun")
    if saving.open:
        with saving:
            _save()
    outcome = _outcome()
    if file := outcome.matrix:
        controls.put(
            st.toggle,
            _FLIP,
            outcome.flipped,
            label="Flip: column → row",
            on_change=lambda: _open(file, st.session_state[_FLIP]),
        )
    if outcome.refused and outcome.typed is not None:
        st.button("Restore the text", on_click=lambda: st.session_state.pop("graph_outcome", None))


def _save() -> None:
    format = controls.select(BUILD_FORMAT, "Format", _LABELS, width=280)
    try:
        text = graph_text(drawn_graph(state.scenario().diagram), format)
    except InputError as error:
        return show.say(str(error), "warn")
    if format in ("tetrad", "bnlearn"):
        st.caption("This format saves the edges, but not their weights.")
    elif format in ("edges", "matrix"):
        st.caption("This format saves the weights, but no noise variances or positions.")
    if format != "dagitty" and state.scenario().diagram.roles:
        st.caption("Only DAGitty text saves marks such as exposure and outcome.")
    name = f"graph.{FORMATS[format].extension}"
    st.download_button("Download", text, name, "text/plain", type="primary", on_click="ignore")


def render() -> None:
    outcome = _outcome()
    written = state.memo(
        "build.text", outcome.diagram, lambda: graph_text(drawn_graph(outcome.diagram), "dagitty")
    )
    controls.put(
        st.text_area,
        _PANE,
        written if outcome.typed is None else outcome.typed,
        label="DAGitty text",
        on_change=_apply_text,
        height=_HEIGHT_WITH_MESSAGE if outcome.message else _HEIGHT,
        label_visibility="collapsed",
    )
    if outcome.message:
        show.say(outcome.message, "error" if outcome.refused else "note")
    else:
        st.caption(
            "Edit this DAGitty text, then click outside it. `beta` is a weight, `eps` a noise variance."
        )
