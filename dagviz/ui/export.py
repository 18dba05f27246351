"""The dialog in which a graph or a table is saved. The buttons that open it are in ui/web/picture-save.js."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import streamlit as st

from dagviz.errors import InputError
from dagviz.figures.drawing import Drawing
from dagviz.figures.exports import EXPORTS
from dagviz.graphs.graph import Graph, graph_of
from dagviz.ui import components

_FORMATS = {
    "svg": ("SVG image", "image/svg+xml"),
    "tex": ("TikZ for LaTeX", "application/x-tex"),
    "dot": ("DOT for Graphviz", "text/vnd.graphviz"),
    "html": ("Zoomable page", "text/html"),
}


@dataclass
class Offer:
    drawing: Drawing | None = None
    tables: dict[str, str] = field(default_factory=dict)
    """CSV by file name."""

    @cached_property
    def graph_files(self) -> dict[str, str]:
        """By extension. A graph with a cycle, as a solver has on its way, gets no DOT."""
        if not self.drawing:
            return {}
        files = {kind: write(self.drawing) for kind, write in EXPORTS.items()}
        with suppress(InputError):
            files["dot"] = _dot(self.drawing)
        return {kind: files[kind] for kind in _FORMATS if kind in files}


def _dot(drawing: Drawing) -> str:
    from dagviz.io.graphs.files import graph_text  # here, so that the first page does not wait for it

    edges, hidden = drawing.oriented, tuple((node, "latent") for node in sorted(drawing.hidden))
    lines = None if edges.dtype == bool else np.zeros(edges.shape, dtype=bool)
    details: dict[str, Any] = {
        "positions": np.array(drawing.positions),
        "noise_variances": drawing.noise_variances,
    }
    if isinstance(drawing.marked, Graph):
        return graph_text(replace(drawing.marked, roles=hidden, **details), "dot")
    return graph_text(graph_of(edges, drawing.names, lines, roles=hidden, **details), "dot")


def mount(
    name: str,
    key: str,
    data: dict[str, Any],
    save: Callable[[Any], Offer | None],
    **handlers: Callable[[Any], None],
) -> None:
    """Mount a component whose "save" trigger opens the dialog, with what `save` makes of its value."""

    def ask(value: Any) -> None:
        if offer := save(value):
            st.session_state.saving = key, offer

    components.mount(name, key, data, save=ask, **handlers)
    # Kept until dismissed, since a page that waits for a job reruns by itself.
    asker, offer = st.session_state.get("saving", (None, None))
    if asker == key:
        title, width = ("Save the graph", "large") if offer.drawing else ("Save the table", "small")
        st.dialog(title, width=width, on_dismiss=_dismiss)(_files)(offer)  # type: ignore[call-overload]


def _dismiss() -> None:
    st.session_state.pop("saving", None)


def _files(offer: Offer) -> None:
    with st.container(horizontal=True):
        for extension, text in offer.graph_files.items():
            label, mime = _FORMATS[extension]
            download(label, text.encode(), f"graph.{extension}", mime)
        for filename, text in offer.tables.items():
            # Without the byte order mark, Excel garbles letters such as ö.
            download(filename, text.encode("utf-8-sig"), filename, "text/csv")
    if offer.drawing:
        st.iframe(offer.graph_files["html"], height=440, alt="The graph, to zoom and drag")
        st.caption("Scroll or pinch to zoom, and drag to move. Point at an edge to see its details.")
    else:
        st.caption("A CSV file opens in any spreadsheet. Its numbers are not rounded.")


def download(label: str, content: str | bytes | Callable[[], str], filename: str, mime: str) -> None:
    st.download_button(label, content, filename, mime, on_click="ignore", icon=":material/download:")
