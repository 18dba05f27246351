"""GML, through networkx. A node is named by its `label`, or by its `name` as igraph writes it."""

import re
from typing import Any

import networkx as nx

from dagviz.errors import InputError
from dagviz.graphs.graph import Graph
from dagviz.io.graphs.builder import GraphBuilder, check_depth, check_nodes
from dagviz.io.graphs.graph import links
from dagviz.io.graphs.marks import BACKWARD, BIDIRECTED, FORWARD, UNDIRECTED, Mark, yed

_PIXELS = 400
_ENDS = {"last": FORWARD, "first": BACKWARD, "both": BIDIRECTED}
# networkx would read 1e-05, as igraph writes it, as the number 1 and a key e.
_BARE_EXPONENT = re.compile(r'("[^"]*+")|(?<![\w.])([0-9]++)(?=[eE][-+]?[0-9])')


def read(text: str) -> GraphBuilder:
    _check_limits(text)
    try:
        text = _BARE_EXPONENT.sub(lambda match: match[1] or f"{match[2]}.0", text)
        found = nx.parse_gml(text, label=None)
    except (nx.NetworkXError, AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
        cause = re.sub(r"at \((\d+), \d+\)", r"in line \1", str(error).partition("\n")[0][-200:])
        raise InputError(f"The file is not valid GML: {cause}.") from None
    builder, names = GraphBuilder(), {}
    for count, (node, marks) in enumerate(found.nodes(data=True), 1):
        where = f"Node {count}"
        names[node] = name = str(marks.get("label", marks.get("name", node)))
        builder.new_node(name, where)
        place = marks.get("graphics", marks)
        if isinstance(place, dict) and "x" in place and "y" in place:
            builder.place(name, place["x"], place["y"], where)
        if "eps" in marks:
            builder.noise(name, marks["eps"], where)
    usual, where = (
        (FORWARD, "The edges") if found.is_directed() else (UNDIRECTED, "The file lacks 'directed 1'")
    )
    from_yed = bool(re.match(r'\s*Creator\s+"yFiles"', text))
    for source, target, marks in found.edges(data=True):
        mark = _drawn(marks.get("graphics"), from_yed) if found.is_directed() else None
        builder.edge(
            names[source], names[target], where, marks.get("weight", marks.get("value")), mark or usual
        )
    return builder


def _drawn(graphics: object, from_yed: bool) -> Mark | None:
    """The arrows that an edge's graphics give it. yEd leaves out an end that has none."""
    if not isinstance(graphics, dict):
        return None
    source, target = (graphics.get(end, "none") for end in ("sourceArrow", "targetArrow"))
    if (source, target) != ("none", "none") and isinstance(source, str) and isinstance(target, str):
        return yed(source, target)
    return _ENDS.get(str(graphics.get("arrow")), UNDIRECTED if from_yed else None)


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
