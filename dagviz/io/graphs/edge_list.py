"""Edge lists: rows of `from`, `to` and perhaps `weight`. A row with no `to` is a lone node."""

import re

from dagviz.errors import MAX_VARIABLES, InputError, quoted
from dagviz.io.cells import is_missing
from dagviz.io.csv_export import unguard, write_csv
from dagviz.io.graphs.draft import Draft, number
from dagviz.io.graphs.graph import Graph, links
from dagviz.io.graphs.grid import check_cells, decimal_mark, grid
from dagviz.io.separators import Row

_MAX_ROWS = MAX_VARIABLES**2 + 100
_ENDS = (
    *(("from", "to"), ("source", "target"), ("cause", "effect"), ("parent", "child")),
    *(("tail", "head"), ("src", "dst"), ("node1", "node2"), ("start", "end")),
)
_WEIGHTS = ("weight", "beta", "coefficient", "coef", "estimate", "value")
_NETWORKX_DATA = re.compile(r"(?m) \{(?:'weight': ([^,{}\n]+))?\}$")


def find_header(rows: list[Row]) -> tuple[int, dict[str, int]] | None:
    """The header's index among the rows, and the column of each of its fields."""
    for index, row in enumerate(rows[:10]):
        titles = [cell.lower().replace(" ", "") for cell in row.cells]
        for source, target in _ENDS:
            if source in titles and target in titles:
                weight = next((title for title in _WEIGHTS if title in titles), None)
                fields = {"from": source, "to": target, "weight": weight, "type": "type"}
                return index, {key: titles.index(title) for key, title in fields.items() if title in titles}
    return None


def read(text: str) -> Draft:
    rows, separator = grid(_NETWORKX_DATA.sub(r" \1", text), _MAX_ROWS)
    if len(rows) == _MAX_ROWS:
        raise InputError(f"The file lists more than the limit of {MAX_VARIABLES**2} edges.")
    draft = Draft()
    if header := find_header(rows):
        index, columns = header
        titles, rows = rows[index].cells, rows[index + 1 :]
        if rows and all(len(row.cells) == len(titles) + 1 and row.cells[0].isdigit() for row in rows):
            titles, columns = (
                ["", *titles],
                {key: place + 1 for key, place in columns.items()},
            )  # R's row names
        width = len(titles)
        if unused := [title for place, title in enumerate(titles) if title and place not in columns.values()]:
            draft.notes.append(f"Columns ignored: {quoted(unused)}.")
    else:
        columns, width = {"from": 0, "to": 1, "weight": 2}, 3
        titled = any(cell.lower() in ("from", "to", "weight") for cell in rows[0].cells)
        if titled or len(rows[0].filled) < 2:
            raise InputError(
                f"Row {rows[0].number}: {quoted(rows[0].filled)} is neither an edge nor the header from,to, "
                "and begins no other graph format."
            )
        draft.notes.append(
            f"With no header such as from,to, {quoted([' → '.join(rows[0].cells[:2])])} is an edge."
        )
    records = [{key: "".join(row.cells[place : place + 1]) for key, place in columns.items()} for row in rows]
    decimal, notes = decimal_mark((record.get("weight", "") for record in records), separator)
    draft.notes += notes
    for row, record in zip(rows, records, strict=True):
        if any(row.cells[width:]):
            raise InputError(f"Row {row.number} has more than the {width} cells of an edge.")
        _read_row(draft, record, f"Row {row.number}", decimal)
    return draft


def _read_row(draft: Draft, record: dict[str, str], where: str, decimal: str) -> None:
    source, target, cell = unguard(record["from"]), unguard(record["to"]), record.get("weight", "")
    if not target and not cell:
        return draft.node(source, where)
    weight = None if is_missing(cell) else number(cell, "the weight", where, decimal)
    kind = record.get("type", "").lower()
    kind = {"--": "undirected", "---": "undirected", "<->": "bidirected"}.get(kind, kind)
    draft.edge(source, target, where, weight, kind if kind in ("undirected", "bidirected") else "directed")


def write(graph: Graph) -> str:
    check_cells(graph.names)
    edges = list(links(graph))
    columns: dict[str, list[object]] = {"from": [e.source for e in edges], "to": [e.target for e in edges]}
    if graph.weighted:
        columns["weight"] = [edge.weight for edge in edges]
    if not all(edge.directed for edge in edges):
        columns["type"] = ["directed" if edge.directed else "undirected" for edge in edges]
    joined = {*columns["from"], *columns["to"]}
    lone = [(name, *[None] * (len(columns) - 1)) for name in graph.names if name not in joined]
    return write_csv(columns, [*zip(*columns.values(), strict=True), *lone])
