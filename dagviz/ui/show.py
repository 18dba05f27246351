"""The ways out to a page, one for each kind of content. Users' text is escaped here or in figures/."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal, NoReturn

import streamlit as st

from dagviz.figures.drawing import Drawing
from dagviz.figures.markup import Markup
from dagviz.figures.plan import page_plan, page_scene
from dagviz.ui import components, export, next_step, state
from dagviz.ui.page_words import for_page, markup_for_page

if TYPE_CHECKING:
    import plotly.graph_objects as go

_PROJECTOR_WIDTH, _CARD_EDGE, _LEGIBLE_SCALE = 1230, 36, 0.83
_TICKET = re.compile(r' data-ticket="(\w+)"')
_ALERTS = {
    "good": (st.success, ":material/check_circle:"),
    "note": (st.info, ":material/info:"),
    "warn": (st.warning, ":material/warning:"),
    "error": (st.error, ":material/error:"),
}


def literal(text: str) -> str:
    """Text that Markdown, and so every label and alert, shows as it is, once it has the page's words."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", for_page(text)).replace("\n", " ")
    # Addresses, emoji codes and arrows are recognised after unescaping; a word joiner breaks them up.
    return re.sub(r"(\\[:@]|www|\\[-<>](?=\\))(?=\\[-./=>]|[A-Za-z_])", "\\1\u2060", escaped)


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
    next_step.render()
    st.stop()


def main_figure() -> Any:
    """The container of what must fit on a projector without scrolling."""
    return st.container(key="main-figure")


def beside_graph(
    shares: tuple[int, int], drawing: Drawing, within: float = 1, **options: Any
) -> Sequence[Any]:
    """Two columns, the second for `drawing`. It goes below if a projector could not show it legibly there.

    `within` is the share of the page's width that the two have.
    """
    room = within * _PROJECTOR_WIDTH * shares[1] / sum(shares) - 2 * _CARD_EDGE
    if page_scene(drawing).width * _LEGIBLE_SCALE > room:
        return st.columns(1)[0], st.container()  # still a column, or its content would be remounted
    return st.columns(shares, **options)


def fit_in_a_row(cards: Iterable[Sequence[Drawing]]) -> bool:
    """Whether a projector shows these cards in one row, each with its drawings side by side and legible."""
    widths = (sum(page_plan(drawing).box.width for drawing in card) for card in cards)
    return sum(width * _LEGIBLE_SCALE + _CARD_EDGE for width in widths) <= _PROJECTOR_WIDTH


def into_view(selector: str, token: str) -> None:
    """Scroll to that element, once for each new `token`."""
    components.mount("web/into-view", "into-view", {"selector": selector, "token": token})


def picture(key: str, markup: str, on_pick: Callable[[str], None] | None = None) -> None:
    """SVG or HTML from dagviz.figures. `on_pick` gets the value of a clicked `data-pick` element."""
    sources = Markup("", markup).sources
    assert sources.keys() >= set(_TICKET.findall(markup)), "a part was put in as a plain string"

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
