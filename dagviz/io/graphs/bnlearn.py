"""bnlearn's model strings: `[A][B|A][C|A:B]` gives each node with its parents."""

import re

from dagviz.errors import InputError, quoted
from dagviz.graphs.graph import Graph
from dagviz.io.graphs.builder import GraphBuilder

_PART = re.compile(r"\[([^][|:]*+)(?:\|([^][|]*+))?\]|(\S)")


def read(text: str) -> GraphBuilder:
    if printed := re.fullmatch(r'\s*(?:\[1\] )?"(\[.*\])"\s*', text, re.DOTALL):  # as R prints it
        text = printed[1]
    builder, families = GraphBuilder(), []
    for count, part in enumerate(_PART.finditer(text), 1):
        where = f"Bracket {count}"
        if part[3]:
            rest = text[part.start() : part.start() + 20].strip()
            raise InputError(f"{where}: expected [node] or [node|parent:parent], but found {quoted([rest])}.")
        builder.new_node(part[1].strip(), where)
        if part[2] is not None:
            families.append((part[1].strip(), part[2], where))
    for child, parents, where in families:
        for parent in map(str.strip, parents.split(":")):
            if parent not in builder.nodes:
                raise InputError(
                    f"{where}: the parent {quoted([parent])} has no bracket of its own. Give every node "
                    "one, as in [rain][mud|rain]."
                )
            builder.edge(parent, child, where)
    return builder


def write(graph: Graph) -> str:
    if unfit := [name for name in graph.names if re.search(r"[][|:]", name) or name != name.strip()]:
        raise InputError(
            f"A bnlearn string cannot hold {quoted(unfit)}: its names have none of [ ] | : "
            "and no space at either end. Rename, or choose another format."
        )
    families = []
    for name, column in zip(graph.names, graph.weights.T, strict=True):
        parents = ":".join(graph.names[parent] for parent in column.nonzero()[0])
        families.append(f"[{name}|{parents}]" if parents else f"[{name}]")
    return "".join(families) + "\n"
