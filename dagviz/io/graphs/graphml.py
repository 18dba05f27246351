"""GraphML. Read and written here, since networkx takes no mix of directed and undirected edges."""

import re
from io import StringIO
from xml.etree.ElementTree import Element, ParseError, SubElement, indent, iterparse, tostring

from dagviz.errors import InputError, quoted
from dagviz.graphs.graph import Graph
from dagviz.io.cells import to_number
from dagviz.io.graphs.builder import GraphBuilder, check_depth, check_nodes
from dagviz.io.graphs.graph import links, number_text
from dagviz.io.graphs.marks import FORWARD, TYPE_WORDS, UNDIRECTED, typed, yed

_NAMESPACE = "http://graphml.graphdrawing.org/xmlns"
_PIXELS = 400
_LABELS = "Weights were taken from the edges' labels."


def read(text: str) -> GraphBuilder:
    root = _tree(text)
    graphs = list(root.iter("graph"))
    if root.tag != "graphml" or len(graphs) != 1 or root.find(".//hyperedge") is not None:
        raise InputError("A GraphML file must hold one <graph> in <graphml>, with no groups or hyperedges.")
    keys = {key.get("id"): key.get("attr.name", key.get("id", "")).lower() for key in root.iter("key")}
    defaults = {
        subject: {
            keys[key.get("id")]: value
            for key in root.iter("key")
            if key.get("for", "all") in (subject, "all") and (value := key.findtext("default"))
        }
        for subject in ("node", "edge")
    }

    def marks_of(element: Element) -> dict[str, str]:
        given = {keys.get(data.get("key"), ""): data.text for data in element.findall("data") if data.text}
        return defaults[element.tag] | given

    builder, names = GraphBuilder(), {}
    for data in graphs[0].findall("data"):
        if keys.get(data.get("key")) == "kind" and data.text in ("admg", "mag", "pag"):
            builder.kind = data.text
    for count, node in enumerate(root.iter("node"), 1):
        where, marks, key = f"Node {count}", marks_of(node), node.get("id", "")
        if key in names:
            raise InputError(f"{where}: two nodes have the id {quoted([key])}.")
        drawn = (node.findtext(".//NodeLabel") or "").strip()  # yEd's label
        names[key] = name = marks.get("name") or marks.get("label") or drawn or key
        builder.new_node(name, where)
        place = marks if (geometry := node.find(".//Geometry")) is None else geometry.attrib
        if "x" in place and "y" in place:
            builder.place(name, place["x"], place["y"], where)
        if "eps" in marks:
            builder.noise(name, marks["eps"], where)
        if marks.get("latent", "").strip().lower() in ("true", "1"):
            builder.roles.add((name, "latent"))
    usual = "false" if graphs[0].get("edgedefault") == "undirected" else "true"
    for count, edge in enumerate(root.iter("edge"), 1):
        where, ends = f"Edge {count}", (edge.get("source", ""), edge.get("target", ""))
        if absent := [end for end in ends if end not in names]:
            raise InputError(f"{where}: no node has the id {quoted(absent)}.")
        marks = marks_of(edge)
        mark = FORWARD if edge.get("directed", usual) in ("true", "1") else UNDIRECTED
        if (arrows := edge.find(".//Arrows")) is not None:  # yEd draws these, whichever end is the source
            mark = yed(arrows.get("source", "none"), arrows.get("target", "none"))
        elif mark == FORWARD:
            mark = typed(marks.get("type", "")) or mark
        label = to_number((edge.findtext(".//EdgeLabel") or "").strip(), ".")
        if label is not None and "weight" not in marks and _LABELS not in builder.notes:
            builder.notes.append(_LABELS)
        builder.edge(names[ends[0]], names[ends[1]], where, marks.get("weight", label), mark)
    return builder


def _tree(text: str) -> Element:
    """The document, without namespaces."""
    if re.search(r"<!(?:DOCTYPE|ENTITY)", text):
        raise InputError("The file declares a DOCTYPE or XML entities, which are not read. Remove them.")
    depth = nodes = 0
    try:
        for event, element in iterparse(StringIO(text.lstrip()), ("start", "end")):
            depth += 1 if event == "start" else -1
            check_depth(depth, "The file")
            if event == "end":
                element.tag = element.tag.rpartition("}")[2]
                nodes += element.tag == "node"
                check_nodes(nodes)
    except ParseError as error:
        raise InputError(f"The file is not valid XML: {error}.") from None
    return element  # The root ends last.


def write(graph: Graph) -> str:
    root = Element("graphml", xmlns=_NAMESPACE)
    columns = {}
    if graph.positions is not None:
        columns["x"], columns["y"] = (graph.positions * _PIXELS).round(3).T
    if graph.noise_variances is not None:
        columns["eps"] = graph.noise_variances
    for key in [*columns, *(["weight"] if graph.weighted else [])]:
        subject = "edge" if key == "weight" else "node"
        SubElement(root, "key", {"id": key, "for": subject, "attr.name": key, "attr.type": "double"})
    for key, subject, kind, needed in (
        ("latent", "node", "boolean", graph.hidden),
        ("type", "edge", "string", graph.is_mixed),
        ("kind", "graph", "string", graph.is_mixed),
    ):
        if needed:
            SubElement(root, "key", {"id": key, "for": subject, "attr.name": key, "attr.type": kind})
    body = SubElement(root, "graph", edgedefault="directed")
    if graph.is_mixed:
        SubElement(body, "data", key="kind").text = graph.kind
    for place, name in enumerate(graph.names):
        node = SubElement(body, "node", id=name)
        for key, values in columns.items():
            SubElement(node, "data", key=key).text = number_text(values[place])
        if place in graph.hidden:
            SubElement(node, "data", key="latent").text = "true"
    for link in links(graph):
        edge = SubElement(body, "edge", source=link.source, target=link.target)
        if link.sign == "—":
            edge.set("directed", "false")
        elif not link.directed:
            SubElement(edge, "data", key="type").text = TYPE_WORDS[link.sign]
        if link.weight is not None:
            SubElement(edge, "data", key="weight").text = number_text(link.weight)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'
