"""Tetrad's text: a list under `Graph Nodes:`, then lines such as `1. A --> B` under `Graph Edges:`."""

import re

from dagviz.errors import InputError, quoted
from dagviz.graphs.graph import Graph
from dagviz.io.graphs.builder import GraphBuilder
from dagviz.io.graphs.graph import links
from dagviz.io.graphs.marks import Mark, typed

_ARROW = re.compile(r"(?<=\s)[-<o]-[->o](?=\s)")
_ARROWS = {"→": "-->", "—": "---", "↔": "<->", "o→": "o->", "o–o": "o-o"}


def read(text: str) -> GraphBuilder:
    builder, section, sections = GraphBuilder(), "", set()
    for count, line in enumerate(text.split("\n"), 1):
        where, line = f"Line {count}", line.strip()
        if heading := re.match(r"graph\s+(nodes|edges)\s*:", line, re.IGNORECASE):
            section, line = heading[1].lower(), line[heading.end() :].strip()
            if section in sections:
                raise InputError(f"{where}: a second graph begins. A file holds one graph.")
            sections.add(section)
        elif section == "edges" and re.match(r"graph [\w ]+:|[\w ]*triples\b.*:", line, re.IGNORECASE):
            section = "other"
        if line and section == "nodes":
            _read_nodes(builder, line, where)
        elif line and section == "edges":
            _read_edge(builder, line, where)
    if sections != {"nodes", "edges"}:
        raise InputError("A Tetrad graph needs the lines 'Graph Nodes:' and 'Graph Edges:'.")
    return builder


def _read_nodes(builder: GraphBuilder, line: str, where: str) -> None:
    for name in filter(None, map(str.strip, line.split(";" if ";" in line else ","))):
        if name.startswith("(") and name.endswith(")"):
            name = name[1:-1]
            builder.roles.add((name, "latent"))
        builder.new_node(name, where)


def _read_edge(builder: GraphBuilder, line: str, where: str) -> None:
    if not (arrow := _ARROW.search(line)):
        raise InputError(f"{where}: expected an edge such as '1. A --> B', but found {quoted([line])}.")
    left, right = line[: arrow.start()].strip(), line[arrow.end() :].strip()
    if left not in builder.nodes:
        left = re.sub(r"^\d+\.\s*", "", left)
    # Tetrad may add properties, and bootstrap frequencies in brackets.
    if right not in builder.nodes:
        right = re.split(r"\s(?:\[|(?:dd|nl|pd|pl)\b)", right)[0].strip()
    if absent := [name for name in (left, right) if name not in builder.nodes]:
        raise InputError(
            f"{where}: {quoted(absent)} is not listed under 'Graph Nodes:'. Add it there, or check its "
            "spelling."
        )
    builder.edge(left, right, where, mark=typed(arrow[0]) or Mark("unknown", sign=arrow[0]))


def write(graph: Graph) -> str:
    if unfit := [
        name for name in graph.names if re.search(r"[\s;,]|^\(.*\)$", name) or _ARROW.search(f" {name} ")
    ]:
        raise InputError(
            f"Tetrad text cannot hold {quoted(unfit)}: its names have no space, comma or semicolon, "
            "are not arrows and are not in parentheses. Rename, or choose another format."
        )
    edges = [
        f"{count}. {edge.source} {_ARROWS[edge.sign]} {edge.target}\n"
        for count, edge in enumerate(links(graph), 1)
    ]
    nodes = [f"({name})" if node in graph.hidden else name for node, name in enumerate(graph.names)]
    return f"Graph Nodes:\n{';'.join(nodes)}\n\nGraph Edges:\n{''.join(edges)}"
