"""What a figure was made from, carried in its markup, so that any figure on a page can be saved exactly."""

import base64
import json
import re
import zlib
from collections.abc import Iterable, Sequence
from html import escape, unescape
from typing import Any

import numpy as np

from dagviz.figures.drawing import Drawing
from dagviz.io.csv_export import write_csv, write_matrix

# Users' text cannot look like this, since its quotes are escaped.
_ATTACHED = re.compile(r' data-source="([^"]*)"')


def of_graph(drawing: Drawing) -> str:
    return _attribute(
        "large-graph" if len(drawing.names) > 12 else "graph",
        names=drawing.names,
        positions=drawing.positions,
        graph=_packed(drawing.graph),
        noise=drawing.noise_variances,
        glow=sorted(drawing.glow),
        against=None if drawing.against is None else _packed(drawing.against),
        labels=list(drawing.labels.items()),
    )


def of_matrix(values: np.ndarray, names: Sequence[str]) -> str:
    return _attribute("table", names=names, matrix=_packed(values))


def of_table(rows: Iterable[Sequence[object]]) -> str:
    """The first row is the header."""
    return _attribute("table", rows=list(rows))


def detach(markup: str) -> tuple[str, dict[str, str]]:
    """The markup with a short ticket for each attachment, and the attachments by ticket."""
    attachments = {}

    def ticket(match: re.Match[str]) -> str:
        name = f"{zlib.crc32(match[1].encode()):08x}"
        attachments[name] = match[1]
        return f' data-ticket="{name}"'

    return _ATTACHED.sub(ticket, markup), attachments


def restore(attachment: str) -> Drawing | str:
    """A graph as its Drawing, or a table as CSV."""
    source = json.loads(unescape(attachment))
    if "rows" in source:
        return write_csv(source["rows"][0], source["rows"][1:])
    names = tuple(source["names"])
    if "matrix" in source:
        return write_matrix(_unpacked(source["matrix"], len(names)), names)
    return Drawing(
        _unpacked(source["graph"], len(names)),
        names,
        tuple((x, y) for x, y in source["positions"]),
        None if source["noise"] is None else np.array(source["noise"]),
        frozenset((i, j) for i, j in source["glow"]),
        None if source["against"] is None else _unpacked(source["against"], len(names)),
        {(i, j): text for (i, j), text in source["labels"]},
    )


def _attribute(kind: str, **source: Any) -> str:
    text = json.dumps(source, separators=(",", ":"), default=lambda array: array.tolist())
    return f'data-save="{kind}" data-source="{escape(text)}"'


def _packed(matrix: np.ndarray) -> list[str]:
    """The non-zero entries, as bytes: printing every digit would slow the pages of large models."""
    parts = np.packbits(matrix != 0), matrix[matrix != 0]
    return [matrix.dtype.str, *(base64.b64encode(part.tobytes()).decode() for part in parts)]


def _unpacked(packed: list[str], p: int) -> np.ndarray:
    dtype, places, values = packed
    filled = np.unpackbits(np.frombuffer(base64.b64decode(places), np.uint8), count=p * p).astype(bool)
    flat = np.zeros(p * p, dtype)
    flat[filled] = np.frombuffer(base64.b64decode(values), dtype)
    return flat.reshape(p, p)
