"""HTML blocks that hold graphs and matrices. Titles, notes and names are escaped here."""

from collections.abc import Iterable, Sequence
from functools import partial
from html import escape

import numpy as np

from dagviz.figures.geometry.names import short_names
from dagviz.figures.markup import Markup, joined, savable
from dagviz.figures.style import BLUE, ORANGE
from dagviz.io.csv_export import write_csv, write_matrix
from dagviz.words import number

MAX_MATRIX_TEXT = 10
MAX_MATRIX_CELLS = 30
_MATRIX_NAME_LENGTH = 12


def card(body: str, title: str = "", note: str = "", tone: str = "", pick: str | None = None) -> Markup:
    """A framed figure. `tone` is "good", "bad", "accent" or "plain". `pick` makes it a button."""
    button = "" if pick is None else f' data-pick="{escape(pick)}" tabindex="0" role="button"'
    head = f"<figcaption>{escape(title)}</figcaption>" if title else ""
    foot = f'<p class="note">{escape(note)}</p>' if note else ""
    return Markup(
        f'<figure class="card {tone}"{button}>{head}<div class="body">{body}</div>{foot}</figure>', body
    )


def row(cards: Iterable[str], height: int = 40) -> Markup:
    """Cards side by side, with graphs at most `height` percent of the window's height."""
    return box(*cards, kind="row", style=f"--graph-height:{height}vh")


def box(*parts: str, kind: str = "", style: str = "") -> Markup:
    attributes = (f' class="{kind}"' if kind else "") + (f' style="{style}"' if style else "")
    return joined([f"<div{attributes}>", *parts, "</div>"])


def gallery(
    cards: Iterable[str], heading: str = "", note: str = "", width: float = 11, share: float = 1
) -> Markup:
    """Cards that wrap, each at least `width` rem wide. In a row, galleries divide the room by `share`."""
    head = f"<h3>{escape(heading)} <small>{escape(note)}</small></h3>" if heading else ""
    style = f"--card-width:{width}rem;flex-grow:{share}"
    return joined([f'<section style="{style}">{head}', box(*cards, kind="gallery"), "</section>"])


def described(body: str, title: str, headline: str, lines: Iterable[str], tone: str = "") -> Markup:
    """A card with a figure on the left, and a finding and its reasons on the right."""
    reasons = "".join(f"<p>{escape(line)}</p>" for line in lines if line)
    words = f"<h3>{escape(title)}</h3><strong>{escape(headline)}</strong>{reasons}"
    return Markup(f'<figure class="card described {tone}"><div>{body}</div><div>{words}</div></figure>', body)


def sentence(text: str) -> Markup:
    return Markup(f'<p class="sentence">{escape(text)}</p>')


def matrix(
    values: np.ndarray,
    names: Sequence[str],
    glow: np.ndarray | None = None,
    most: int = MAX_MATRIX_CELLS,
    decimals: int | None = None,
) -> Markup:
    """A shaded table: with its numbers while they fit, and its top left corner if it is large.

    It is saved whole and unrounded.
    """
    source = savable("table", partial(write_matrix, values, names), (values, names))
    if decimals is not None:
        values = values.round(decimals)
    p = min(len(names), most)
    labels = [escape(name) for name in names[:p]]
    short = short_names(names[:p], _MATRIX_NAME_LENGTH)
    largest = np.abs(values).max() or 1
    diagonal = np.sqrt(np.abs(np.diag(values)))
    # An entry that cancels leaves rounding error, which should read as the zero that it is.
    values = np.where(np.abs(values) <= 1e-12 * np.outer(diagonal, diagonal), 0, values)

    def cell(i: int, j: int) -> str:
        value = float(values[i, j])
        text = number(value) if p <= MAX_MATRIX_TEXT else ("−" if value < 0 else "")
        if value == 0:
            return f'<td class="zero">{text}</td>'
        shade = f"{BLUE if value > 0 else ORANGE}{round(25 + 110 * abs(value) / largest):02x}"
        marked = ' class="glow"' if glow is not None and glow[i, j] else ""
        hint = f"{labels[i]}, {labels[j]}: {value:.6g}"
        return f'<td{marked} style="background:{shade}" title="{hint}">{text}</td>'

    def heading(i: int, scope: str) -> str:
        return f'<th scope="{scope}" title="{labels[i]}"><span>{escape(short[i])}</span></th>'

    head = "".join(heading(j, "col") for j in range(p))
    body = "".join(f"<tr>{heading(i, 'row')}{''.join(cell(i, j) for j in range(p))}</tr>" for i in range(p))
    caption = f"<caption>The first {p} of {len(names)} variables</caption>" if p < len(names) else ""
    size = "roomy" if p <= 4 else "tight" if p <= MAX_MATRIX_TEXT else "tiny"
    size += " long-names" if sum(map(len, short)) > max(30, 5 * p) else ""
    return Markup(
        f'<table class="matrix {size}" {source}>{caption}<tr><td></td>{head}</tr>{body}</table>', source
    )


def text_table(
    header: Sequence[str],
    rows: Iterable[Sequence[str | float]],
    tones: Iterable[str] = (),
    saved: Iterable[Sequence[object]] | None = None,
) -> Markup:
    """Text in large type. `tones` gives "good", "bad" or "" for the first rows.

    Numbers are shown short and saved in full. Where cells mix them with words, `saved` gives the
    file's header and rows.
    """
    rows = list(rows)
    cells = [header, *rows] if saved is None else list(saved)
    source = savable("table", partial(write_csv, list(map(str, cells[0])), cells[1:]), cells)
    texts = ([cell if isinstance(cell, str) else number(cell) for cell in cells] for cells in rows)
    tone = iter(tones)
    head = "".join(f'<th scope="col">{escape(text)}</th>' for text in header)
    body = "".join(
        f'<tr class="{next(tone, "")}">{"".join(f"<td>{escape(text)}</td>" for text in cells)}</tr>'
        for cells in texts
    )
    return Markup(
        f'<div class="scroll" tabindex="0"><table class="text" {source}><tr>{head}</tr>{body}</table></div>',
        source,
    )
