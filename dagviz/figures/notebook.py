"""A report as HTML for a notebook. It has no script, and loads nothing."""

from html import escape
from typing import TYPE_CHECKING

import numpy as np

from dagviz.figures.drawing import Drawing
from dagviz.figures.svg import graph_svg_file
from dagviz.graphs.dag import break_cycles
from dagviz.graphs.layout import layout
from dagviz.report import Display

if TYPE_CHECKING:
    import pandas as pd

_MOST_DRAWN_NODES, _MOST_ROWS = 60, 20


def notebook_html(display: Display, table: "pd.DataFrame") -> str:
    words = f"<p><b>{escape(display.headline)}</b></p>"
    words += "".join(f"<p>{escape(sentence)}</p>" for sentence in display.sentences)
    rows = table.to_html(max_rows=_MOST_ROWS, max_cols=_MOST_ROWS, float_format="{:.4g}".format)
    # The classes keep MathJax away from dollar signs in names.
    return f'<div class="tex2jax_ignore mathjax_ignore">{words}{_graphs(display)}{rows * bool(len(table))}</div>'


def _graphs(display: Display) -> str:
    if not display.graphs or len(display.names) > _MOST_DRAWN_NODES:
        return ""
    first = next(iter(display.graphs.values()))
    places = tuple((x, y) for x, y in layout(break_cycles(np.array(first, float))).tolist())
    figures = (
        f'<figure style="margin:0;max-width:100%;overflow:auto"><figcaption>{escape(title)}</figcaption>'
        f"{graph_svg_file(Drawing(graph, tuple(display.names), places))}</figure>"
        for title, graph in display.graphs.items()
    )
    return f'<div style="display:flex;flex-wrap:wrap;gap:1em">{"".join(figures)}</div>'
