"""The dialog in which a graph or a table is saved. The buttons that open it are in ui/web/picture-save.js."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import streamlit as st

from dagviz.figures.drawing import Drawing
from dagviz.figures.exports import EXPORTS
from dagviz.ui import components

_FORMATS = {
    "svg": ("SVG image", "image/svg+xml"),
    "tex": ("TikZ for LaTeX", "application/x-tex"),
    "html": ("Zoomable page", "text/html"),
}


@dataclass
class Offer:
    drawing: Drawing | None = None
    tables: dict[str, str] = field(default_factory=dict)
    """CSV by file name."""

    @cached_property
    def graph_files(self) -> dict[str, str]:
        return {kind: write(self.drawing) for kind, write in EXPORTS.items()} if self.drawing else {}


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
            _download(label, text.encode(), f"graph.{extension}", mime)
        for filename, text in offer.tables.items():
            # Without the byte order mark, Excel garbles letters such as ö.
            _download(filename, text.encode("utf-8-sig"), filename, "text/csv")
    if offer.drawing:
        st.iframe(offer.graph_files["html"], height=440, alt="The graph, to zoom and drag")
        st.caption("Scroll or pinch to zoom, drag to move, and point at an edge to read it.")
    else:
        st.caption("Comma-separated values, with every digit.")


def _download(label: str, content: bytes, filename: str, mime: str) -> None:
    st.download_button(label, content, filename, mime, on_click="ignore", icon=":material/download:")
