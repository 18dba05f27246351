"""A report's picture, for a notebook or a file. It has no script, and loads nothing."""

import os
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from dagviz.atomic import write_atomically
from dagviz.display import Display, Marked
from dagviz.errors import InputError, check_choice
from dagviz.figures.drawing import Drawing, drawing_of
from dagviz.figures.exports import EXPORTS
from dagviz.graphs.dag import break_cycles
from dagviz.graphs.layout import layout

if TYPE_CHECKING:
    import pandas as pd

_MOST_DRAWN_NODES, _MOST_ROWS = 60, 20


class Figure:
    def __init__(self, display: Display):
        self._display = display

    def __repr__(self) -> str:
        return f"<Figure: {self._display.headline}>"

    @property
    def caption(self) -> str:
        return " ".join(self._display.sentences)

    @property
    def svg(self) -> str:
        return EXPORTS["svg"](self.drawings()[0])

    @property
    def tikz(self) -> str:
        return EXPORTS["tex"](self.drawings()[0])

    def save(self, path: str | os.PathLike[str]) -> None:
        """As .svg, as .tex with TikZ, or as a zoomable .html page."""
        if not isinstance(path, str | os.PathLike) or "\0" in str(path):
            raise InputError(f"Expected the path of a file, not {repr(path)[:60]}.")
        write = EXPORTS[check_choice(Path(path).suffix.lower()[1:], "A figure's extension", EXPORTS)]
        try:
            write_atomically(os.path.expanduser(path), write(self.drawings()[0]).encode())
        except OSError as error:
            raise InputError(f"Cannot write '{path}': {error.strerror}.") from None

    def drawings(self) -> list[Drawing]:
        shown = self._display
        dag = next(iter(shown.graphs.values())) if shown.dag is None else shown.dag
        dag = np.array(dag if isinstance(dag, np.ndarray) else _layout_edges(dag), float)
        for source, target in shown.known:
            dag[target, source] = 0
        places = tuple((x, y) for x, y in layout(break_cycles(dag), shown.tiers).tolist())
        names, labels = tuple(shown.names), dict(shown.labels)
        return [
            Drawing(graph, names, places, labels=labels, known=shown.known)
            if isinstance(graph, np.ndarray)
            else drawing_of(graph, places, labels=labels, known=shown.known)
            for graph in shown.graphs.values()
        ]

    def html(self, table: "pd.DataFrame | None" = None) -> str:
        parts = [f"<p><b>{escape(self._display.headline)}</b></p>"]
        sizes = [
            len(each if isinstance(each, np.ndarray) else each.marks)
            for each in self._display.graphs.values()
        ]
        if sizes and max(sizes) <= _MOST_DRAWN_NODES:
            figures = (
                f'<figure style="margin:0;max-width:100%;overflow:auto">'
                f"<figcaption>{escape(title)}</figcaption>{EXPORTS['svg'](drawing)}</figure>"
                for title, drawing in zip(self._display.graphs, self.drawings(), strict=True)
            )
            parts.append(f'<div style="display:flex;flex-wrap:wrap;gap:1em">{"".join(figures)}</div>')
        parts += [f"<p>{escape(sentence)}</p>" for sentence in self._display.sentences]
        if table is not None and len(table):
            parts.append(
                table.to_html(max_rows=_MOST_ROWS, max_cols=_MOST_ROWS, float_format="{:.4g}".format)
            )
        # The classes keep MathJax away from dollar signs in names.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'

    def _repr_html_(self) -> str:
        return self.html()


def _layout_edges(graph: Marked) -> np.ndarray:
    """A two-headed edge orders nothing, but should keep its ends close, as a line does."""
    return graph.pattern | graph.two_headed if graph.is_mixed else graph.weights
