"""The model as DAGitty text beside its drawing."""

from dataclasses import dataclass, replace

import streamlit as st

from dagviz.errors import InputError
from dagviz.io.graphs.files import Graph, graph_text, parse_graph
from dagviz.io.graphs.graph import diagram_notes, diagram_of, drawn_graph
from dagviz.models.diagram import Diagram
from dagviz.ui import controls, show, state

_PANE = "graph-text"
_HEIGHT, _HEIGHT_WITH_MESSAGE = 385, 270


@dataclass(frozen=True)
class _Outcome:
    """What came of the last text. It is shown until the drawing changes."""

    diagram: Diagram
    typed: str | None = None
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
        # The text is written anew if it lacks some of the model's nodes.
        typed = None if graph.is_mixed else text
        outcome = _Outcome(_adopt(graph), typed, message=" ".join(diagram_notes(graph)))
    except InputError as error:
        outcome = _Outcome(
            state.scenario().diagram, text, message=f"{error} Your model was not changed.", refused=True
        )
    st.session_state.graph_outcome = outcome


def offer_to_restore() -> None:
    """For the page's row of controls."""
    if _outcome().refused:
        st.button("Restore the text", on_click=lambda: st.session_state.pop("graph_outcome", None))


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
            "Edit this DAGitty text, then click outside it. `beta` is a weight, `eps` a noise variance, "
            "and `latent` hides a variable."
        )
