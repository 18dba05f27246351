"""GML, through networkx. A node is named by its `label`, or by its `name` as igraph writes it."""

import re
from typing import Any

import networkx as nx

from dagviz.errors import InputError
from dagviz.io.graphs.draft import Draft, check_depth, check_nodes
from dagviz.io.graphs.graph import Graph, links

_PIXELS = 400
# networkx would read 1e-05, as igraph writes it, as the number 1 and a key e.
_BARE_EXPONENT = re.compile(r'("[^"]*+")|(?<![\w.])([0-9]++)(?=[eE][-+]?[0-9])')


def read(text: str) -> Draft:
    _check_limits(text)
    try:
        text = _BARE_EXPONENT.sub(lambda match: match[1] or f"{match[2]}.0", text)
        found = nx.parse_gml(text, label=None)
    except (nx.NetworkXError, AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
        cause = re.sub(r"at \((\d+), \d+\)", r"in line \1", str(error).partition("\n")[0][-200:])
        raise InputError(f"The file is not valid GML: {cause}.") from None
    draft, names = Draft(), {}
    for count, (node, marks) in enumerate(found.nodes(data=True), 1):
        where = f"Node {count}"
        names[node] = name = str(marks.get("label", marks.get("name", node)))
        draft.new_node(name, where)
        place = marks.get("graphics", marks)
        if isinstance(place, dict) and "x" in place and "y" in place:
            draft.place(name, place["x"], place["y"], where)
        if "eps" in marks:
            draft.noise(name, marks["eps"], where)
    kind, where = (
        ("directed", "The edges") if found.is_directed() else ("undirected", "The file lacks 'directed 1'")
    )
    for source, target, marks in found.edges(data=True):
        draft.edge(names[source], names[target], where, marks.get("weight", marks.get("value")), kind)
    return draft


def _check_limits(text: str) -> None:
    depth = nodes = 0
    for token in re.finditer(r'"[^"]*+"|#.*|(?:\bnode\s*+)?\[|\]', text):
        if token[0][0] not in '"#':
            depth += -1 if token[0] == "]" else 1
            nodes += token[0].startswith("node")
            check_depth(depth, "The file")
            check_nodes(nodes)


def write(graph: Graph) -> str:
    written = nx.DiGraph()
    for node, name in enumerate(graph.names):
        marks: dict[str, Any] = {}
        if graph.positions is not None:
            marks["graphics"] = dict(
                zip("xy", (graph.positions[node] * _PIXELS).round(3).tolist(), strict=True)
            )
        if graph.noise_variances is not None:
            marks["eps"] = float(graph.noise_variances[node])
        written.add_node(name, **marks)
    for edge in links(graph):
        written.add_edge(edge.source, edge.target, **({} if edge.weight is None else {"weight": edge.weight}))
    return "\n".join(nx.generate_gml(written)) + "\n"
