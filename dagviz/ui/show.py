"""The ways out to a page, one for each kind of content. Users' text is escaped here or in figures/."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, Literal, NoReturn

import streamlit as st

from dagviz.figures.drawing import Drawing
from dagviz.figures.markup import Markup
from dagviz.figures.plan import squeeze_note
from dagviz.ui import components, export, next_step, projector, state
from dagviz.ui.page_words import for_page, markup_for_page

if TYPE_CHECKING:
    import plotly.graph_objects as go

_drawn: ContextVar[list[Drawing]] = ContextVar("drawn")
_TICKET = re.compile(r' data-ticket="(\w+)"')
SEAM = ":red[]"
"""Markdown for an empty element. It keeps its two sides apart, and adds no character to what is copied."""
# Streamlit finds addresses, emoji codes and arrows after unescaping. These are the places that part them.
_LIVE = re.compile(
    r"(?<=:)(?=//|[\w+-]+:)|(?<=\S@)(?=[\w-])|(?<=www)(?=\.)|(?<=[-<>~])(?=[->=](?!\w))", re.IGNORECASE
)
_ALERTS = {
    "good": (st.success, ":material/check_circle:"),
    "note": (st.info, ":material/info:"),
    "warn": (st.warning, ":material/warning:"),
    "error": (st.error, ":material/error:"),
}


def literal(text: str) -> str:
    """Text that Markdown, and so every label and alert, shows as it is, once it has the page's words."""
    pieces = _LIVE.split(for_page(text).replace("\n", " "))
    return SEAM.join(re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", piece) for piece in pieces)


def say(text: str, tone: Literal["good", "note", "warn", "error"] = "note") -> None:
    alert, icon = _ALERTS[tone]
    alert(literal(text), icon=icon)


def caption(text: str) -> None:
    st.caption(literal(text))


def details(*notes: str) -> Any:
    """A view's one expander, for the notes that do not change its answer. Empty notes are left out."""
    with (panel := st.expander("Details")):
        for note in filter(None, notes):
            caption(note)
    return panel


def stop(text: str) -> NoReturn:
    """Say why the rest of the page is empty."""
    say(text)
    end()


def end() -> NoReturn:
    """End the page here, with its next step."""
    next_step.render()
    st.stop()


@contextmanager
def main_figure() -> Iterator[None]:
    """What must fit on a projector without scrolling. A caption says what its graphs gave up for that."""
    drawings: list[Drawing] = []
    _drawn.set(drawings)
    with st.container(key="main-figure"):
        yield
    if note := squeeze_note(drawing for drawing in drawings if drawing.room):
        caption(note)


def beside_graph(
    shares: tuple[int, int], drawing: Drawing, within: float = 1, **options: Any
) -> Sequence[Any]:
    """Two columns, the second for `drawing`. It goes below if a projector could not show it legibly there.

    `within` is the share of the page's width that the two have.
    """
    if not projector.fits_in_a_column(drawing, within * shares[1] / sum(shares)):
        return st.columns(1)[0], st.container()  # still a column, or its content would be remounted
    return st.columns(shares, **options)


def into_view(selector: str, token: str) -> None:
    """Scroll to that element, once for each new `token`."""
    components.mount("web/into-view", "into-view", {"selector": selector, "token": token})


def picture(key: str, markup: str, on_pick: Callable[[str], None] | None = None) -> None:
    """SVG or HTML from dagviz.figures. `on_pick` gets the value of a clicked `data-pick` element."""
    sources = Markup("", markup).sources
    assert sources.keys() >= set(_TICKET.findall(markup)), "a part was put in as a plain string"
    _drawn.get([]).extend(source for source in sources.values() if isinstance(source, Drawing))

    def save(ticket: str) -> export.Offer | None:
        if (source := sources.get(ticket)) is None:  # The picture has changed since the click.
            return None
        return (
            export.Offer(source)
            if isinstance(source, Drawing)
            else export.Offer(tables={f"{key}.csv": source()})
        )

    handlers = {"pick": on_pick} if on_pick else {}
    export.mount("web/picture", key, {"markup": markup_for_page(str(markup)), "name": key}, save, **handlers)


def chart(key: str, figure: "go.Figure", height: int = 400, **options: Any) -> Any:
    """A plotly chart in type that reads from afar, with a button that saves it as an image."""
    font = {"size": 19 if state.presenting() else 15}
    axis = {"tickfont": font, "title": {"font": font}, "automargin": True}
    axes = {name: axis for name in figure.layout if name.startswith(("xaxis", "yaxis"))}
    figure.update_layout(font=font, legend={"font": font}, height=height, **axes)
    config = {
        "displaylogo": False,
        "modeBarButtons": [["toImage", "resetScale2d"]],
        "toImageButtonOptions": {"filename": key, "scale": 3},
    }
    return st.plotly_chart(figure, key=key, config=config, height=height, **options)
