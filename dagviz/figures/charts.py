"""The common ground of plotly charts."""

from html import escape
from typing import Any

import plotly.graph_objects as go

from dagviz.figures.style import DASHES, SERIES, SYMBOLS


def plain(text: str) -> str:
    """A user's text for ticks, titles and hover text, where plotly reads tags and %{…} templates."""
    return escape(text, quote=False).replace("%", "&#37;").replace("$", "&#36;")


def chart(x_title: str = "", y_title: str = "", traces: list[Any] | None = None, **layout: Any) -> go.Figure:
    """A figure with no template of its own, so that the page's theme colours it."""
    xaxis = {"title": {"text": x_title}, **layout.pop("xaxis", {})}
    yaxis = {"title": {"text": y_title}, **layout.pop("yaxis", {})}
    defaults = {
        "template": {},
        "margin": {"l": 10, "r": 10, "t": 40, "b": 10},
        "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
    }
    return go.Figure(traces or [], {**defaults, "xaxis": xaxis, "yaxis": yaxis, **layout})


def series(index: int) -> dict[str, Any]:
    """The colour, dash and symbol of the index-th line, as arguments of a scatter trace."""
    colour = SERIES[index % len(SERIES)]
    return {
        "line": {"color": colour, "dash": DASHES[index % len(DASHES)], "width": 3},
        "marker": {"color": colour, "symbol": SYMBOLS[index % len(SYMBOLS)], "size": 10},
    }
