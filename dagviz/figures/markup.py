"""Escaped HTML or SVG that keeps, beside its text, what its graphs and tables were made from."""

import pickle
import zlib
from collections.abc import Callable, Iterable
from typing import Literal

from dagviz.figures.drawing import Drawing

Source = Drawing | Callable[[], str]
"""A graph, or what writes a table as CSV."""


class Markup(str):
    """`text` holds the `parts`, and so takes on their sources."""

    sources: dict[str, Source]
    """By the `data-ticket` of the element that shows each."""

    def __new__(cls, text: str, *parts: str) -> "Markup":
        made = super().__new__(cls, text)
        made.sources = {key: each for part in parts for key, each in getattr(part, "sources", {}).items()}
        return made

    def __add__(self, other: str) -> "Markup":
        return joined([self, other])


def joined(parts: Iterable[str]) -> Markup:
    parts = list(parts)
    return Markup("".join(parts), *parts)


def savable(kind: Literal["graph", "large-graph", "table"], source: Source, content: object) -> Markup:
    """The attributes that give an element a save button. Equal `content` gets the same ticket on each run."""
    ticket = f"{zlib.crc32(pickle.dumps(content)):08x}"
    attributes = Markup(f'data-save="{kind}" data-ticket="{ticket}"')
    attributes.sources[ticket] = source
    return attributes
