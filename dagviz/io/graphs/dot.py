"""Graphviz's DOT. Weights are written as `beta`, since Graphviz takes `weight` as a hint for the layout."""

import re
from contextlib import suppress

from dagviz.errors import InputError
from dagviz.graphs.graph import Graph
from dagviz.io.cells import to_number
from dagviz.io.graphs.builder import GraphBuilder, number
from dagviz.io.graphs.graph import links, number_text
from dagviz.io.graphs.marks import Mark, drawn
from dagviz.io.graphs.statements import Attributes, ParsedGraph, parse, quote

_POINTS = 400
_ENDS = {
    "→": {},
    "—": {"dir": "none"},
    "↔": {"dir": "both"},
    "o→": {"dir": "both", "arrowtail": "odot"},
    "o–o": {"dir": "both", "arrowtail": "odot", "arrowhead": "odot"},
}


def read(text: str) -> GraphBuilder:
    found, builder = parse(text, ("digraph", "graph"), dot=True), GraphBuilder()
    names = _names(found, builder.notes)
    if found.settings.get("kind") in ("admg", "mag", "pag"):
        builder.kind = found.settings["kind"]
    for node, marks in found.nodes.items():
        builder.node(names[node], "The graph")
        if "pos" in marks:
            value, where = marks["pos"]
            x, y, *_ = *value.rstrip("!").split(","), ""
            builder.place(names[node], x, y, where)
        if "eps" in marks:
            builder.noise(names[node], *marks["eps"])
        if marks.get("latent", ("", ""))[0].lower() == "true":
            builder.roles.add((names[node], "latent"))
    visible = [edge for edge in found.edges if "invis" not in edge[3].get("style", "")]
    key = _weight_key([edge[3] for edge in visible])
    if key in ("weight", "label"):
        builder.notes.append(f"Weights were taken from the edges' '{key}'.")
    if key != "weight" and any("weight" in edge[3] for edge in visible):
        builder.notes.append("The edges' 'weight' was ignored, because Graphviz uses it only for the layout.")
    for left, arrow, right, attributes, where in visible:
        if arrow not in ("->", "--"):
            raise InputError(f"{where}: DOT has no edge '{arrow}'. Write '->'.")
        weight = _number(attributes, key) if key == "label" else attributes.get(key)
        builder.edge(names[left], names[right], where, weight, _mark(arrow, attributes))
    builder.frame = 0, 1, 1, 0
    with suppress(InputError, ValueError):  # The frame is only a hint.
        x0, y0, x1, y1 = (number(part, "bb", "") for part in found.settings.get("bb", "").split(","))
        builder.frame = x0, y1, x1, y0
    return builder


def _names(found: ParsedGraph, notes: list[str]) -> dict[str, str]:
    """Programs number their nodes and put the names in attributes. People's labels are captions."""
    if all(node.removeprefix("n").isdigit() for node in found.nodes):
        for key in ("label", "name"):
            given = {node: marks.get(key, ("", ""))[0] for node, marks in found.nodes.items()}
            names = {node: re.sub(r"\\[nlr]", " ", name).strip() for node, name in given.items()}
            if len(set(names.values()) - {"", "\\N"}) == len(names):
                notes.append(f"The nodes are numbered, so their '{key}' was taken as their name.")
                return names
        if any(marks.keys() & {"label", "name"} for marks in found.nodes.values()):
            notes.append("The nodes keep their numbers, because some have no label, or share one.")
    return {node: node for node in found.nodes}


def _number(marks: Attributes, key: str) -> float | None:
    return to_number(marks.get(key, "").strip(), ".")


def _weight_key(edges: list[Attributes]) -> str:
    if any("beta" in marks for marks in edges):
        return "beta"
    pairs = [(_number(marks, "weight"), _number(marks, "label")) for marks in edges]
    weights = [weight for marks, (weight, _) in zip(edges, pairs, strict=True) if "weight" in marks]
    # A hint for the layout is a whole number from 0, and says something else than the label.
    if any(weight is None or weight < 0 or weight % 1 for weight in weights):
        return "weight"
    if any(label is not None and label != weight for weight, label in pairs):
        return "label"
    return "weight" if weights and (0 not in weights or len(weights) == len(edges)) else "beta"


def _mark(arrow: str, marks: Attributes) -> Mark:
    """The edge that Graphviz would draw."""
    ends = marks.get("dir", "forward" if arrow == "->" else "none")
    head = (marks.get("arrowhead") or "normal") if ends in ("forward", "both") else "none"
    tail = (marks.get("arrowtail") or "normal") if ends in ("back", "both") else "none"
    return drawn(tail, head, "(?:none|o?[lr]?(?:normal|vee)|empty|(?:half)?open)+")


def write(graph: Graph) -> str:
    lines = [] if graph.positions is None else [f'bb="0,0,{_POINTS},{_POINTS}"']
    lines += [f"kind={quote(graph.kind)}"] if graph.is_mixed else []
    for node, name in enumerate(graph.names):
        marks = {"latent": "true", "style": "dashed"} if node in graph.hidden else {}
        if graph.positions is not None:
            x, y = graph.positions[node]
            marks["pos"] = f"{x * _POINTS:.3f},{(1 - y) * _POINTS:.3f}"
        if graph.noise_variances is not None:
            marks["eps"] = number_text(graph.noise_variances[node])
        lines.append(quote(name) + _attributes(marks))
    for edge in links(graph):
        marks = dict(_ENDS[edge.sign])
        if edge.weight is not None:
            marks |= {"beta": number_text(edge.weight), "label": f"{edge.weight:.3g}"}
        lines.append(f"{quote(edge.source)} -> {quote(edge.target)}{_attributes(marks)}")
    return "digraph {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def _attributes(marks: Attributes) -> str:
    return f" [{', '.join(f'{key}={quote(value)}' for key, value in marks.items())}]" if marks else ""
