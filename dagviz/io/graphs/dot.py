"""Graphviz's DOT. Weights are written as `beta`, since Graphviz takes `weight` as a hint for the layout."""

from contextlib import suppress

from dagviz.errors import InputError
from dagviz.io.cells import to_number
from dagviz.io.graphs.draft import Draft, number
from dagviz.io.graphs.graph import Graph, links, number_text
from dagviz.io.graphs.statements import Attributes, parse, quote

_POINTS = 400


def read(text: str) -> Draft:
    found, draft = parse(text, ("digraph", "graph"), dot=True), Draft()
    labels = {node: marks.get("label", ("", ""))[0] for node, marks in found.nodes.items()}
    names = {node: node for node in labels}
    # Programs number their nodes and put the names in labels. People's labels are captions.
    numbered = all(node.removeprefix("n").isdigit() and labels[node] not in ("", "\\N") for node in labels)
    if numbered and len(set(labels.values())) == len(labels):
        names = labels
        draft.notes.append("The nodes are numbered, so their labels were taken as names.")
    for node, marks in found.nodes.items():
        draft.node(names[node], "The graph")
        if "pos" in marks:
            value, where = marks["pos"]
            x, y, *_ = *value.rstrip("!").split(","), ""
            draft.place(names[node], x, y, where)
        if "eps" in marks:
            draft.noise(names[node], *marks["eps"])
    key = _weight_key([edge[3] for edge in found.edges])
    if key in ("weight", "label"):
        draft.notes.append(f"Weights were taken from the edges' '{key}'.")
    for left, arrow, right, attributes, where in found.edges:
        if arrow not in ("->", "--"):
            raise InputError(f"{where}: DOT has no edge '{arrow}'. Write '->'.")
        kind, backwards = _direction(arrow, attributes)
        source, target = (right, left) if backwards else (left, right)
        if attributes.get("style") != "invis":
            draft.edge(names[source], names[target], where, attributes.get(key), kind)
    draft.frame = 0, 1, 1, 0
    with suppress(InputError, ValueError):  # The frame is only a hint.
        x0, y0, x1, y1 = (number(part, "bb", "") for part in found.settings.get("bb", "").split(","))
        draft.frame = x0, y1, x1, y0
    return draft


def _weight_key(edges: list[Attributes]) -> str:
    for key in ("beta", "weight"):
        if any(key in marks for marks in edges):
            return key
    numeric = edges and all(to_number(marks.get("label", ""), ".") is not None for marks in edges)
    return "label" if numeric else "beta"


def _direction(arrow: str, marks: Attributes) -> tuple[str, bool]:
    """The kind of edge that Graphviz would draw, and whether it points from right to left."""
    ends = marks.get("dir", "forward" if arrow == "->" else "none")
    head = marks.get("arrowhead", "normal") if ends in ("forward", "both") else "none"
    tail = marks.get("arrowtail", "normal") if ends in ("back", "both") else "none"
    if "odot" in (head, tail):
        return "partly oriented", False
    return ("undirected", "directed", "bidirected")[
        (head != "none") + (tail != "none")
    ], head == "none" != tail


def write(graph: Graph) -> str:
    lines = [] if graph.positions is None else [f'bb="0,0,{_POINTS},{_POINTS}"']
    for node, name in enumerate(graph.names):
        marks = {}
        if graph.positions is not None:
            x, y = graph.positions[node]
            marks["pos"] = f"{x * _POINTS:.3f},{(1 - y) * _POINTS:.3f}"
        if graph.noise_variances is not None:
            marks["eps"] = number_text(graph.noise_variances[node])
        lines.append(quote(name) + _attributes(marks))
    for edge in links(graph):
        marks = {} if edge.directed else {"dir": "none"}
        if edge.weight is not None:
            marks |= {"beta": number_text(edge.weight), "label": f"{edge.weight:.3g}"}
        lines.append(f"{quote(edge.source)} -> {quote(edge.target)}{_attributes(marks)}")
    return "digraph {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def _attributes(marks: Attributes) -> str:
    return f" [{', '.join(f'{key}={quote(value)}' for key, value in marks.items())}]" if marks else ""
