"""The part of the heading's menu that opens a scenario or a graph file."""

from contextlib import suppress
from dataclasses import dataclass, replace

import streamlit as st

from dagviz.errors import InputError
from dagviz.io.graphs.bif import TABLES_UNUSED
from dagviz.io.graphs.files import MAX_MEGABYTES, network_format, parse_graph, unpacked_text
from dagviz.io.graphs.graph import diagram_notes, diagram_of
from dagviz.io.scenarios import opened_scenario
from dagviz.models.diagram import Diagram
from dagviz.models.families import CATEGORICAL
from dagviz.ui import controls, show, state, upgrade_notice
from dagviz.ui.files import File

_FILE, _FLIP = "scenario-file", "graph-flip"


@dataclass(frozen=True)
class _Opened:
    """What came of the last file. It is shown until the model changes."""

    diagram: Diagram
    message: str = ""
    refused: bool = False
    matrix: File | None = None
    flipped: bool = False


def _last() -> _Opened:
    diagram, last = state.scenario().diagram, st.session_state.get("opened_file")
    return last if last and last.diagram == diagram else _Opened(diagram)


def _refuse(message: str) -> None:
    st.session_state.opened_file = replace(
        _last(), message=f"{message} Your work was not changed.", refused=True
    )


def _open_scenario(file: File, menu: str) -> None:
    try:
        scenario, page, upgrade = opened_scenario(file.content, f"'{file.name}'")
    except InputError as error:
        return _refuse(str(error))
    state.open_scenario(scenario)
    upgrade_notice.remember(upgrade)
    st.session_state.update({"opened_page": page, "opened_file": None, menu: False})


def _open_graph(file: File, flipped: bool = False) -> None:
    try:
        graph = parse_graph(file.content, file.name, transpose=flipped)
        diagram = diagram_of(graph)
        state.set_scenario(replace(state.scenario(), diagram=diagram))
    except InputError as error:
        return _refuse(f"{file.name} could not be opened as a graph. {error}")
    said = [
        f"Opened {file.name}. Undo, on the Build page, brings back your earlier model.",
        *diagram_notes(graph),
    ]
    if TABLES_UNUSED in graph.notes and state.scenario().family != CATEGORICAL.name:
        said.append(
            "To simulate categories on this graph, choose the model “Categorical” on the Data page. It draws "
            "random tables."
        )
    if upload := state.upload():
        said.append(f"The graph is now on Build, but the other pages still use your table {upload.filename}.")
    matrix = file if graph.is_matrix else None
    st.session_state.opened_file = _Opened(diagram, " ".join(said), matrix=matrix, flipped=flipped)


def _flip(matrix: File) -> None:
    if controls.moved(_FLIP):
        _open_graph(matrix, st.session_state[_FLIP])


def _is_scenario(file: File) -> bool:
    """A Gaussian network is JSON too. Any other, even a damaged one, is taken for a scenario."""
    if not file.name.lower().endswith(".json"):
        return False
    with suppress(InputError):
        return network_format(unpacked_text(file.content)[0], file.name) is None
    return True


def _receive(menu: str) -> None:
    if uploaded := st.session_state.get(_FILE):
        file = File(uploaded.name, uploaded.getvalue())
        if _is_scenario(file):
            _open_scenario(file, menu)
        else:
            _open_graph(file)


def render(menu: str) -> None:
    """`menu` is the key of the panel that this stands in. A scenario closes it, to show its page."""
    st.file_uploader(
        "**Open** a scenario (.json) or a graph file",
        key=_FILE,
        on_change=_receive,
        args=(menu,),
        max_upload_size=MAX_MEGABYTES,
        help="A graph file may be DAGitty, Tetrad, DOT, GML, GraphML, bnlearn, an edge list, an adjacency "
        "matrix, or a published network in BIF (.bif, .bif.gz) or bnlearn's Gaussian JSON. It replaces "
        "the model on the Build page.",
    )
    # Inside the panel, which on a phone covers the page and its notices.
    if (last := _last()).message:
        show.say(last.message, "error" if last.refused else "note")
    if file := last.matrix:
        controls.put(
            st.toggle,
            _FLIP,
            last.flipped,
            label="Flip: column → row",
            on_change=_flip,
            args=(file,),
        )
