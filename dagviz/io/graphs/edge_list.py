"""Edge lists: rows of `from`, `to` and perhaps a weight and a mark. A row with no `to` is a lone node."""

import re

from dagviz.errors import MAX_VARIABLES, InputError, quoted
from dagviz.graphs.graph import Graph
from dagviz.io.cells import is_number
from dagviz.io.csv_export import unguard, write_csv
from dagviz.io.graphs.builder import GraphBuilder, number
from dagviz.io.graphs.graph import links
from dagviz.io.graphs.grid import check_cells, decimal_mark, grid
from dagviz.io.graphs.marks import FORWARD, TYPE_WORDS, UNDIRECTED, typed
from dagviz.io.separators import Row
from dagviz.models.levels import is_missing

_MAX_ROWS = MAX_VARIABLES**2 + 100
_ENDS = (
    *(("from", "to"), ("source", "target"), ("cause", "effect"), ("parent", "child")),
    *(("tail", "head"), ("src", "dst"), ("node1", "node2"), ("start", "end")),
)
_WEIGHTS = ("weight", "beta", "coefficient", "coef", "estimate", "value")
_MARKS = ("type", "edgetype", "edge_type", "edge", "mark", "arrow", "interaction", "direction")
_NETWORKX_DATA = re.compile(r"(?m)([ ,;\t])\{((?:'[^{}\n]*)?)\} *$")
_NETWORKX_WEIGHT = re.compile(r"'weight': (?:(?:np|numpy)\.\w+\()?'?([^,()']+)")


def find_header(rows: list[Row]) -> tuple[int, dict[str, int]] | None:
    """The header's index among the rows, and the column of each of its fields."""
    for index, row in enumerate(rows[:10]):
        titles = [cell.lower().replace(" ", "") for cell in row.cells]
        # DAGitty's package for R calls its columns v, w and e.
        for source, target in (
            *_ENDS,
            *([("v", "w")] if {"v", "w", "e"} <= {*titles} <= {"", *"vwexy"} else []),
        ):
            if source in titles and target in titles:
                weight = next((title for title in _WEIGHTS if title in titles), None)
                fields = {"from": source, "to": target, "weight": weight, "directed": "directed"}
                return index, {key: titles.index(title) for key, title in fields.items() if title in titles}
    return _default_header(rows)


def _default_header(rows: list[Row]) -> tuple[int, dict[str, int]] | None:
    """The titles that R and pandas give to unnamed columns, unless they may be nodes like the others."""
    start_row = next((index for index, row in enumerate(rows[:10]) if len(row.filled) > 1), 0)
    titles, body = [cell.lower() for cell in rows[start_row].cells], rows[start_row + 1 :]
    indexed = not titles[0]
    for stem, start in (("v", 1), ("x", 1), ("var", 1), ("", 0)):
        defaults = [f"{stem}{start + k}" for k in range(4)]
        if not body or not {*defaults[:2]} <= {*titles} or defaults[3] in titles:
            continue
        fields = zip(("from", "to", "weight"), defaults, strict=False)
        columns = {key: titles.index(title) for key, title in fields if title in titles}
        ends = ["".join(row.cells[columns[key] :][:1]).lower() for row in body for key in ("from", "to")]
        alike = any(re.fullmatch(rf"{stem}\d+", end) for end in ends)
        named = any(end and not is_number(end) and end not in ("true", "false") for end in ends)
        if (named and (indexed or not alike)) or (indexed and len(body) != len(titles) - 1 <= 3):
            return start_row, columns
    return None


def read(text: str) -> GraphBuilder:
    rows, separator = grid(_NETWORKX_DATA.sub(_networkx_cells, text), _MAX_ROWS)
    if len(rows) == _MAX_ROWS:
        raise InputError(f"The file lists more than the limit of {MAX_VARIABLES**2} edges.")
    builder = GraphBuilder()
    if header := find_header(rows):
        index, columns = header
        titles, rows = rows[index].cells, rows[index + 1 :]
        if rows and all(re.fullmatch(r":?-{2,}:?", cell) for cell in rows[0].cells):
            rows = rows[1:]  # the rule below the header of a Markdown table
        if re.fullmatch(r"(?i:V|X|Var)[12]|[01]", titles[0]):
            builder.notes.append(f"{quoted(titles)} was taken as a header, not as an edge.")
        if rows and all(len(row.cells) == len(titles) + 1 and row.cells[0].isdigit() for row in rows):
            # R's row names
            titles, columns = ["", *titles], {key: place + 1 for key, place in columns.items()}
        if (place := _mark_column(titles, rows, columns)) is not None:
            columns["mark"] = place
        if unused := [title for place, title in enumerate(titles) if title and place not in columns.values()]:
            builder.notes.append(f"Columns ignored: {quoted(unused)}.")
        records = [_record(row, columns, len(titles)) for row in rows]
    else:
        titled = any(cell.lower() in ("from", "to", "weight") for cell in rows[0].cells)
        if titled or len(rows[0].filled) < 2:
            raise InputError(
                f"Row {rows[0].number}: {quoted(rows[0].filled)} is neither an edge nor the header from,to, "
                "and begins no other graph format."
            )
        records = [_bare_record(row) for row in rows]
        first = f"{records[0]['from']} {records[0].get('mark', '→')} {records[0]['to']}"
        builder.notes.append(f"With no header such as from,to, {quoted([first])} was read as an edge.")
    decimal, notes = decimal_mark((record.get("weight", "") for record in records), separator)
    builder.notes += notes
    for row, record in zip(rows, records, strict=True):
        _read_row(builder, record, f"Row {row.number}", decimal)
    if words := sorted({word for record in records if (word := record.get("mark")) and not typed(word)}):
        builder.notes.append(
            "These words give no direction, so each such edge runs from its first node to its second: "
            f"{quoted(words)}."
        )
    return builder


def _networkx_cells(data: re.Match[str]) -> str:
    """A dictionary of attributes as cells: its weight, and any mark."""
    marks = [text for text in re.findall(r": '([^' ,;]+)'", data[2]) if len(text) > 1 and typed(text)]
    return "".join(data[1] + cell for cell in (*_NETWORKX_WEIGHT.findall(data[2])[:1], *marks[:1]))


def _mark_column(titles: list[str], rows: list[Row], columns: dict[str, int]) -> int | None:
    """Told by its cells, whatever its title, or else by its title."""
    titled = None
    for place, title in enumerate(titles):
        cells = {cell for row in rows for cell in row.cells[place : place + 1] if cell}
        if place in columns.values() or not cells:
            continue
        if all(map(typed, cells)) and max(map(len, cells - {"--"}), default=0) > 1:
            return place
        arrows = any(typed(cell) and (len(cell) > 2 or cell in ("->", "<-", "→", "←", "↔")) for cell in cells)
        named = title.lower().replace(" ", "") in _MARKS and not any(map(is_number, cells - {"--"}))
        if titled is None and (arrows or (named and not cells <= {"+", "-"})):
            titled = place
    return titled


def _record(row: Row, columns: dict[str, int], width: int) -> dict[str, str]:
    if any(row.cells[width:]):
        raise InputError(
            f"Row {row.number} has more than the {width} cells of an edge. Remove the extra cells, or put "
            "quotes around a name that was split."
        )
    return {key: "".join(row.cells[place : place + 1]) for key, place in columns.items()}


def _bare_record(row: Row) -> dict[str, str]:
    """With no header, a mark may stand between the names or after them."""
    keys = ["from", "to", "weight"]
    for place, cell in enumerate(row.cells[1:4], 1):
        between = place == 1 and len(row.filled) > 2 and not re.fullmatch(r"\w{2,}", cell)
        if (between or (place > 1 and not is_missing(cell))) and typed(cell):
            keys.insert(place, "mark")
            break
    return _record(row, {key: place for place, key in enumerate(keys)}, len(keys))


def _read_row(builder: GraphBuilder, record: dict[str, str], where: str, decimal: str) -> None:
    source, target, cell = unguard(record["from"]), unguard(record["to"]), record.get("weight", "")
    if not target and not cell:
        return builder.node(source, where)
    weight = None if is_missing(cell) else number(cell, "the weight", where, decimal)
    undirected = record.get("directed", "").lower() in ("false", "no", "0")
    mark = typed(unguard(record.get("mark", ""))) or (UNDIRECTED if undirected else FORWARD)
    builder.edge(source, target, where, weight, mark)


def write(graph: Graph) -> str:
    check_cells(graph.names)
    edges = list(links(graph))
    columns: dict[str, list[object]] = {"from": [e.source for e in edges], "to": [e.target for e in edges]}
    if graph.weighted:
        columns["weight"] = [edge.weight for edge in edges]
    if not all(edge.directed for edge in edges):
        columns["type"] = [TYPE_WORDS[edge.sign] for edge in edges]
    joined = {*columns["from"], *columns["to"]}
    lone = [(name, *[None] * (len(columns) - 1)) for name in graph.names if name not in joined]
    return write_csv(columns, [*zip(*columns.values(), strict=True), *lone])
