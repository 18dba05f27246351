"""Adjacency matrices, with or without names: weights, 0 and 1, or causal-learn's or pcalg's end marks."""

from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from dagviz.errors import MAX_VARIABLES, InputError, check_names, quoted
from dagviz.graphs.ancestral import is_ancestral, two_headed_in
from dagviz.graphs.dag import edges
from dagviz.graphs.graph import Graph
from dagviz.graphs.partial_ancestral import is_member, plainest_member
from dagviz.io.cells import is_number, to_number
from dagviz.io.csv_export import unguard, write_csv
from dagviz.io.graphs.builder import GraphBuilder, check_nodes, number
from dagviz.io.graphs.edge_list import find_header
from dagviz.io.graphs.graph import number_text
from dagviz.io.graphs.grid import check_cells, decimal_mark, grid
from dagviz.io.graphs.marks import FORWARD, PARTLY_FORWARD, UNDIRECTED, Mark, typed
from dagviz.io.separators import Row

_MAX_ROWS = MAX_VARIABLES + 20
_MOST_TRIED_NODES = 60
_WORDS = {"true": "1", "false": "0", "": "0"}


class _Coding(NamedTuple):
    tool: str
    rule: str
    ends: dict[int, str]
    """An entry's mark, as the last sign of an edge such as o->."""
    at_row: bool
    """Whether the entry at [i, j] is the mark at i's end, and not at j's."""

    def mark(self, entry: int, mirrored: int) -> Mark:
        first, last = (entry, mirrored) if self.at_row else (mirrored, entry)
        return typed(f"{self.ends[first].replace('>', '<')}-{self.ends[last]}") or Mark("unknown")


_CAUSAL_LEARN = _Coding("causal-learn", "−1 in row i, column j, with 1", {-1: "-", 1: ">", 2: "o"}, True)
_PCALG = _Coding("pcalg", "2 in row i, column j, with 3", {1: "o", 2: ">", 3: "-"}, False)


def is_matrix(text: str) -> bool:
    """Whether these cells are a matrix rather than an edge list."""
    rows, _ = grid(text, 12)
    header = find_header(rows)
    try:
        _, body = _layout(rows)
        if all(
            to_number(_plain(row.cells[place]).replace(",", "."), ".") == 0 for place, row in enumerate(body)
        ):
            return not header or all(cell and _is_entry(cell) for row in body for cell in row.cells)
    except InputError:
        pass
    return not header and len(rows[-1].cells) > 3 and _is_entry(rows[-1].cells[-2])


def read(text: str, transpose: bool = False) -> GraphBuilder:
    rows, separator = grid(text, _MAX_ROWS)
    check_nodes(len(rows[-1].cells) - 1)
    labels, body = _layout(rows)
    builder = GraphBuilder()
    names = labels or check_names(None, len(body))
    for name in names:
        builder.new_node(name, "The matrix")
    decimal, notes = decimal_mark((cell for row in body for cell in row.cells), separator)
    builder.notes += notes
    if not labels:
        builder.notes.append("The matrix has no names, so its nodes are called X1, X2, …")
    if gap := next((row for row in body if "" in row.cells), None):
        builder.notes.append(f"Empty cells were read as 0; the first is in row {gap.number}.")
    values = np.array(
        [
            [
                number(_plain(cell), f"the entry for {quoted([name])}", f"Row {row.number}", decimal)
                for name, cell in zip(names, row.cells, strict=True)
            ]
            for row in body
        ]
    )
    coding = _coding(values)
    arrow = "j → i" if transpose else "i → j"
    if coding is None:
        builder.notes.append(f"An entry in row i, column j was read as the edge {arrow}.")
        if not transpose and np.isin(values, (0, 1)).all():
            builder.notes.append(
                "If the matrix comes from the R package pcalg, its edges run the other way: use Flip, "
                "--transpose or transpose=True."
            )
    else:
        builder.notes.append(
            f"The entries are not weights, but {coding.tool}'s coding of arrows: {coding.rule} in row j, "
            f"column i, was read as the edge {arrow}."
        )
    if coding and np.isin(values, (0, 1, 2)).all():
        circle, head = (2, 1) if coding is _CAUSAL_LEARN else (1, 2)
        builder.notes.append(
            f"{circle} was read as a circle, and {head} as an arrowhead. pcalg and causal-learn use these "
            "two numbers the other way round, and no tail shows which wrote the matrix. Check the edges."
        )
    if coding is _PCALG and two_headed_in(values).any() and is_ancestral(values):
        builder.kind = "mag"  # pcalg has this coding for MAGs and PAGs only
    binary = coding or np.isin(values, (0, 1)).all()
    for i, j in edges(values):
        pair = values[i, j], values[j, i]
        plain = UNDIRECTED if i != j and pair[0] == pair[1] else FORWARD
        mark = coding.mark(*pair) if coding else plain
        if mark in (FORWARD, PARTLY_FORWARD) or (i <= j and not mark.backwards):
            source, target = (j, i) if transpose else (i, j)
            builder.edge(
                names[source], names[target], f"Row {body[i].number}", None if binary else pair[0], mark
            )
    return builder


def _coding(values: np.ndarray) -> _Coding | None:
    """Read as weights, a matrix of end marks would be full of cycles, so it can mean nothing else."""
    if ((values == 0) != (values.T == 0)).any():
        return None
    if (values == -1).any() and np.isin(values, (-1, 0, 1, 2)).all():
        return _CAUSAL_LEARN
    if not ((values > 1).any() and np.isin(values, (0, 1, 2, 3)).all()):
        return None
    # With no tail, either tool may have written it. Often only one of the two readings is a PAG.
    if set(values.flat) == {0, 1, 2} and not _is_pag(values) and _is_pag((3 - values.T) % 3):
        return _CAUSAL_LEARN
    return _PCALG


def _is_pag(marks: np.ndarray) -> bool:
    marks = marks.astype(np.uint8)
    return len(marks) <= _MOST_TRIED_NODES and not marks.trace() and is_member(plainest_member(marks), marks)


def _plain(cell: str) -> str:
    return _WORDS.get(cell.lower(), cell)


def _is_entry(cell: str) -> bool:
    return is_number(_plain(cell))


def _layout(rows: list[Row]) -> tuple[list[str], list[Row]]:
    """The names, if any, and the square of entries with its rows in the order of its columns."""
    width = len(rows[-1].cells)
    while len(rows) > 1 and _is_title(rows, width):
        rows = rows[1:]
    top = rows[0].cells
    counting = any(top == [str(k + start) for k in range(len(top))] for start in (0, 1))
    numbered = counting or (len(set(top)) == len(top) > 2 and all(map(str.isdigit, top)))
    named = not top[0] or not all(map(_is_entry, top)) or (numbered and len(rows) == len(top) + 1)
    # A mistyped entry in the first row does not make it a header.
    bare = len(rows) == len(top) == width and _is_entry(top[0])
    row_names_only = len(rows) == width - 1 and all(map(_is_entry, top[1:]))
    if top[0] and (bare or row_names_only):
        named = False
    elif len(top) == width - 1 == len(rows) - 1:
        named = True
    header, body = (top, rows[1:]) if named else ([], rows)
    p = len(body)
    if width not in (p, p + 1) or len(header) not in (0, p, width) or not p:
        size = f"more than {MAX_VARIABLES}" if p > MAX_VARIABLES else p
        raise InputError(
            f"An adjacency matrix is square, and this has {size} rows of {width} cells. Give it one row and "
            "one column for each node."
        )
    if uneven := next((row for row in body if len(row.cells) != width), None):
        raise InputError(
            f"Row {uneven.number} has {len(uneven.cells)} cells, and the last row has {width}. Give every "
            "row one cell for each node."
        )
    names = [unguard(cell) for cell in header[-p:]]
    if width == p:
        return names, body
    sides = [unguard(row.cells[0]) for row in body]
    if not names and all(map(_is_entry, sides)) and len(set(sides)) < max(p, 2):
        raise InputError(
            f"An adjacency matrix is square, and this has {p} rows of {width} cells. Give it one row and "
            "one column for each node."
        )
    body = [Row(row.cells[1:], row.number, row.start, row.end) for row in body]
    spellings = {normalize("NFC", name): name for name in names}
    sides = [side if side in names else spellings.get(normalize("NFC", side), side) for side in sides]
    if names and sorted(sides) == sorted(names):
        return names, [body[sides.index(name)] for name in names]
    if names and not any(sides == [str(k + start) for k in range(p)] for start in (0, 1)):
        raise InputError(
            f"The rows and columns of the matrix differ in {quoted(sorted({*sides} ^ {*names}) or sides)}. "
            "Use the same names above the matrix and at its side."
        )
    return names or sides, body


def _is_title(rows: list[Row], width: int) -> bool:
    top = rows[0]
    if all(map(_is_entry, top.cells)):
        return False
    surplus = len(rows) > width + 1 and len(top.cells) != width
    return surplus or (len(top.filled) == 1 and width > 2 and bool(top.cells[0]))


def write(graph: Graph) -> str:
    check_cells(graph.names)
    if graph.ancestral and graph.marks.any() and _coding(graph.marks.astype(float)) is not _PCALG:
        raise InputError(
            "As a matrix, this PAG would be read back as another graph: with no tail among its marks, the "
            "numbers do not show which coding they are in. Choose DAGitty text or Tetrad text."
        )
    rows = zip(graph.names, graph.marks if graph.ancestral else graph.weights, strict=True)
    return write_csv(["", *graph.names], ([name, *map(number_text, row)] for name, row in rows))
